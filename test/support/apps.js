// Production builds of a small shop in Vue and in React, with a chunk for each route and an API on another origin.

import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { script, shell } from "./scripts.js";
import { numbered } from "./site.js";

/** The routes of the app's site. Every other path gets the shell. */
export async function buildApp(framework, apiOrigin) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(`apps/${framework}/main.js`, import.meta.url))],
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    write: false,
    outdir: "assets",
    define: { API: JSON.stringify(apiOrigin) },
  });
  return {
    ...Object.fromEntries(outputFiles.map(({ path, contents }) => [`/assets/${basename(path)}`, script(contents)])),
    "/robots.txt": "",
    "/sitemap.xml": { status: 404 },
    "*": shell('<div id="app"></div><script type="module" src="/assets/main.js"></script>'),
  };
}

/** The routes of the API. It wants a key, and so a preflight. `allows` tells which origins may read it. */
export function kettleApi({ kettles = 2, allows = () => true } = {}) {
  const all = numbered(kettles, (n) => ({ id: n + 1, name: `Kettle ${n + 1}` }));
  return {
    "/robots.txt": "",
    "*"({ method, url, headers }, response) {
      const found = url === "/kettles" ? all : all.find(({ id }) => url === `/kettles/${id}`);
      const isKnown = headers["x-api-key"] === "public" && headers.accept === "application/json";
      if (headers.origin && allows(headers.origin)) response.setHeader("access-control-allow-origin", headers.origin);
      if (method === "OPTIONS") response.writeHead(204, { "access-control-allow-headers": "x-api-key" }).end();
      else response.writeHead(isKnown ? (found ? 200 : 404) : 401).end(JSON.stringify(found));
    },
  };
}
