// Reads one host's configuration from the project around a build folder.

import ignore from "ignore";
import { HOST_TITLES, type HostName, type RulePlace } from "../core/hosts.ts";
import { pagesHost, workersHost } from "./cloudflare.ts";
import { readJson, type TextFile } from "./config.ts";
import {
  belowProject,
  type Configured,
  copiedIn,
  namesIn,
  notDeployed,
  type ProjectFolder,
  publishedAt,
  publishedFolder,
  unusedCopy,
} from "./configured.ts";
import { type Host, isRedirectStatus, RULE_FILES, type RuleProblem } from "./host.ts";
import { netlifyHost } from "./netlify.ts";
import { GITHUB_PAGES, ignoring, SINGLE_PAGE, unreadBy } from "./plain.ts";

/** Configuration that is a program, or that a framework wrote. It shows the host, and is not read. */
const UNREAD: Partial<Record<HostName, string[]>> = {
  vercel: [
    ...["ts", "mts", "js", "mjs", "cjs", "toml"].map((ending) => `vercel.${ending}`),
    ".vercel/output/config.json",
  ],
  "cloudflare-workers": [".wrangler/deploy/config.json"],
  netlify: [".netlify/v1/config.json", ".netlify/v1/edge-functions", "netlify/edge-functions"],
};

export function projectRoot(configured: Configured | undefined, folders: readonly ProjectFolder[]): ProjectFolder {
  const nearest = configured?.folder ?? folders.find((folder) => folder.nameOf("package.json"));
  return nearest ?? ((folders[1] ?? folders[0]) as ProjectFolder);
}

export function unreadIn(root: ProjectFolder, name: HostName): string[] {
  return UNREAD[name]?.flatMap((path) => root.nameOf(path) ?? []) ?? [];
}

export function notAtTop(file: string): RuleProblem {
  return {
    cause: "dropped",
    rule: { file, line: 1 },
    about: `misplaced ${RULE_FILES.find((name) => file.includes(name))}`,
    message: `${file} is not read: a host takes such a file only at the top of the folder that is published, with no ending.`,
    fix: "Have the build put it there.",
  };
}

/** Rule files that the host does not find: those that the build did not copy, put in a subfolder, or named .txt. */
function misplaced(root: ProjectFolder, build: ProjectFolder, published: ProjectFolder): RuleProblem[] {
  return RULE_FILES.flatMap((path) => [
    !published.nameOf(path) && (root.nameOf(path) ?? root.nameOf(`public/${path}`) ?? root.nameOf(`static/${path}`)),
    build !== published && build.nameOf(path),
    build.nameOf(`${path}.txt`),
  ])
    .flatMap((file) => file || [])
    .map(notAtTop);
}

const OWN_REDIRECTS: [HostName, file: string, RegExp][] = [
  ["netlify", "netlify.toml", /^\[\[redirects\]\](?![^[]*^[ \t]*status\s*=\s*[245])/m],
  ["vercel", "vercel.json", /"redirects"\s*:\s*\[\s*\{/],
];

/** Another host's redirects, where this one was given none, as after a move. */
function otherHostsRedirects(name: HostName, { rules }: Host, root: ProjectFolder): RuleProblem[] {
  if (rules.some(({ status, isBuiltIn }) => isRedirectStatus(status) && !isBuiltIn)) return [];
  return OWN_REDIRECTS.flatMap(([owner, path, redirects]) => {
    const file = owner === name ? undefined : root.read(path);
    return file && redirects.test(file.text) ? unreadBy(HOST_TITLES[name], file.name) : [];
  });
}

/** Wrangler stops at such a file unless there is an .assetsignore, as it would make the server's code public. */
function workerAsAsset(file: string | undefined): RuleProblem[] {
  if (!file) return [];
  const message = `Wrangler refuses to deploy ${file} as an asset.`;
  return [
    {
      cause: "not-deployed",
      rule: { file, line: 1 },
      about: "worker",
      message,
      fix: "Remove it, or name it in an .assetsignore.",
    },
  ];
}

function pagesInFunctions(build: ProjectFolder): RuleProblem[] {
  const [page] = build.list("functions").filter((path) => path.endsWith(".html"));
  const file = page && build.nameOf(`functions/${page}`);
  const message = `Cloudflare Pages does not upload ${build.nameOf("functions")}, so the pages in it will be missing.`;
  return file
    ? [
        {
          cause: "not-deployed",
          rule: { file, line: 1 },
          about: "functions",
          message,
          fix: "Give that section another name.",
        },
      ]
    : [];
}

/** Neither of these actions runs Jekyll: one deploys the files as they are, and the other adds a .nojekyll. */
const DEPLOYS_PAGES = /actions\/deploy-pages|peaceiris\/actions-gh-pages/;

const RUNS_JEKYLL = /enable_jekyll:\s*["']?true/;
const DROPS_DOTFILES = /\bgh-pages(?![^"\n]*\s(?:-t|--dotfiles|--nojekyll)\b)(?: [^"\n]*)? (?:-d|--dist)\b/;

/** Undefined outside a repository. */
function workflowsIn(folders: readonly ProjectFolder[]): TextFile[] | undefined {
  const top = folders.find((folder) => folder.nameOf(".git"));
  return top?.list(".github/workflows").flatMap((path) => top.read(`.github/workflows/${path}`) ?? []);
}

export function pagesWorkflowIn(folders: readonly ProjectFolder[]): string | undefined {
  return workflowsIn(folders)?.find(({ text }) => DEPLOYS_PAGES.test(text))?.name;
}

function deployedBy(folders: readonly ProjectFolder[], root: ProjectFolder): Host["deployedBy"] {
  const workflows = workflowsIn(folders)?.map(({ text }) => text);
  if (workflows?.some((text) => DEPLOYS_PAGES.test(text) && !RUNS_JEKYLL.test(text))) return "workflow";
  const scripts = [...(workflows ?? []), root.read("package.json")?.text ?? ""];
  return scripts.some((text) => DROPS_DOTFILES.test(text)) ? "gh-pages" : workflows && "branch";
}

async function hostNamed(
  name: HostName,
  configured: Configured | undefined,
  folders: readonly ProjectFolder[],
): Promise<Host> {
  const [build, root] = [publishedFolder(configured, folders), projectRoot(configured, folders)];
  const config = configured?.config;
  const ruleFiles = (): Record<"redirects" | "headers", TextFile | undefined> => ({
    redirects: build.read("_redirects"),
    headers: build.read("_headers"),
  });
  if (name === "netlify") {
    const hasServer = [".netlify/v1/functions", ".netlify/functions-internal"].some(
      (path) => root.list(path).length > 0,
    );
    return netlifyHost({ ...ruleFiles(), toml: config, hasServer });
  }
  if (name === "cloudflare-workers") {
    const ignored = build.read(".assetsignore");
    const host = workersHost({ ...ruleFiles(), wrangler: config });
    if (!ignored) return { ...host, problems: [...host.problems, ...workerAsAsset(build.nameOf("_worker.js"))] };
    const ignores = ignore().add(ignored.text.split(/\r?\n/).map((pattern, at) => ({ pattern, mark: String(at + 1) })));
    const leftOutBy = (path: string): RulePlace | undefined => {
      const { ignored: isIgnored, rule } = ignores.test(namesIn(`${build.toBuild}/${path}`).join("/"));
      return isIgnored ? { file: ignored.name, line: Number(rule?.mark) } : undefined;
    };
    return { ...host, files: [...host.files, ignored.name], leftOutBy };
  }
  if (name === "cloudflare-pages") {
    const routes = build.read("_routes.json");
    const host = pagesHost({
      ...ruleFiles(),
      wrangler: config,
      routes: routes && readJson(routes, { isLenient: true }),
      worker: build.nameOf("_worker.js"),
      functions: root.list("functions"),
    });
    const problems = pagesInFunctions(build);
    const leftOutBy = (path: string): RulePlace | undefined =>
      namesIn(`${build.toBuild}/${path}`)[0] === "functions" ? problems[0]?.rule : undefined;
    return { ...host, problems: [...host.problems, ...problems], ...(problems.length > 0 && { leftOutBy }) };
  }
  const unread = RULE_FILES.flatMap((path) => build.nameOf(path) ?? []);
  if (name === "github-pages")
    return {
      ...ignoring(GITHUB_PAGES, unread),
      domainFile: build.read("CNAME"),
      deployedBy: deployedBy(folders, root),
    };
  if (name !== "vercel") return ignoring(SINGLE_PAGE, unread);
  const { vercelHost } = await import("./vercel.ts");
  const middleware = root.nameOf("middleware.ts") ?? root.nameOf("middleware.js");
  const host = vercelHost({ config, hasFunctions: root.list("api").length > 0, middleware });
  // It leaves files out of a folder that is uploaded as it is, as one must be whose project has nothing to build with.
  const ignored =
    build.nameOf(".vercelignore") ?? (root.nameOf("package.json") ? undefined : root.nameOf(".vercelignore"));
  return ignoring({ ...host, unseen: [...host.unseen, ...(ignored ? [ignored] : [])] }, unread);
}

/** `folders` are the build folder and those above it. */
export async function openHost(
  name: HostName,
  configured: Configured | undefined,
  folders: readonly ProjectFolder[],
): Promise<Host> {
  const [build] = folders as [ProjectFolder];
  const host = await hostNamed(name, configured, folders);
  const [published, root] = [publishedFolder(configured, folders), projectRoot(configured, folders)];
  return {
    ...host,
    problems: [
      ...notDeployed(configured),
      ...(configured
        ? [...unusedCopy(configured), ...copiedIn(configured, folders), ...belowProject(configured, folders)]
        : []),
      ...misplaced(root, build, published),
      ...otherHostsRedirects(name, host, root),
      ...host.problems,
    ],
    unseen: [
      ...host.unseen,
      ...unreadIn(root, name),
      ...(configured?.rival && root === build ? [configured.rival.name] : []),
    ],
    publishedAt: publishedAt(configured),
    folderName: folders[1]?.toBuild,
    seesBase: published !== build,
    robotsAbove:
      published !== build && published.nameOf("robots.txt")
        ? `${"../".repeat(folders.indexOf(published))}robots.txt`
        : undefined,
  };
}
