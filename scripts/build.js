// Builds dist/: the library as plain modules, the command as a bundle, and the web page.

import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";

/** The licence of every package that a bundle holds code from. */
function notices({ metafile }) {
  const folders = Object.keys(metafile.inputs).map((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  return [...new Set(folders.filter(Boolean))]
    .sort()
    .map((folder) => {
      const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
      const text = file ? readFileSync(join(folder, file), "utf8") : `By ${author?.name ?? author}.\n`;
      return `${name} ${version} (${license})\n\n${text}`;
    })
    .join(`\n${"-".repeat(80)}\n\n`);
}

rmSync("dist", { recursive: true, force: true });

const tsc = (...flags) =>
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json", ...flags], {
    stdio: "inherit",
  });
// Editors show the comments in the types. In the code they would only make the package larger.
tsc("--emitDeclarationOnly");
tsc("--declaration", "false", "--removeComments", "--noCheck");

// Only the types that the two entries lead to can be imported.
const types = new Set(["index.d.ts", "node.d.ts"]);
for (const file of types)
  for (const [, path] of readFileSync(join("dist/lib", file), "utf8").matchAll(
    /(?:from |import\(?) ?"(\.[^"]+)\.[jt]s"/g,
  ))
    types.add(join(dirname(file), `${path}.d.ts`));
for (const file of readdirSync("dist/lib", { recursive: true }))
  if (file.endsWith(".d.ts") && !types.has(file)) rmSync(join("dist/lib", file));

const shared = { bundle: true, format: "esm", metafile: true, logLevel: "warning" };

// One CommonJS file starts much faster than many modules, and each part of it runs only when it is imported.
// It holds the packages that every run needs, and those whose default export CommonJS cannot reach.
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const command = await build({
  ...shared,
  entryPoints: { cli: "src/cli/entries.ts", "html-worker": "src/cli/html-worker.ts" },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  platform: "node",
  target: "node20",
  minify: true,
  external: Object.keys(dependencies).filter((name) => name !== "p-map" && name !== "p-queue"),
  alias: { "zod/mini": "./node_modules/zod/mini/index.js" },
  supported: { "dynamic-import": false },
  define: { "import.meta.dirname": "__dirname" },
});
// esbuild leaves other characters in regular expressions, and V8 reads a file of pure ASCII faster.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
writeFileSync("dist/cli.cjs", readFileSync("dist/cli.cjs", "utf8").replace(/[\x80-\uffff]/g, escaped));
writeFileSync("dist/cli.licences.txt", notices(command));
// Under the action, the command would report this run too.
const { CANICRAWL_ACTION_REPORT: _, ...env } = process.env;
writeFileSync("dist/robots.txt", "User-agent: *\nDisallow: /a/*.pdf\nAllow: /a\n");
execFileSync(process.execPath, ["scripts/save-compiled.cjs", "/a", "--robots", "dist/robots.txt"], { env });
rmSync("dist/robots.txt");

const page = await build({
  ...shared,
  entryPoints: {
    app: "src/web/main.tsx",
    "rules-worker": "src/web/workers/rules.ts",
    "files-worker": "src/web/workers/files.ts",
  },
  outdir: "dist/web",
  // The page and its workers share most of their code.
  splitting: true,
  target: "es2023",
  minify: true,
  legalComments: "none",
});
cpSync("src/web/static", "dist/web", { recursive: true });
writeFileSync("dist/web/licences.txt", notices(page));

await build({ ...shared, entryPoints: ["src/jobs/expectations.ts"], outfile: "dist/schema.js", packages: "external" });
const { configJsonSchema } = await import("../dist/schema.js");
writeFileSync("dist/canicrawl.schema.json", `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
rmSync("dist/schema.js");
