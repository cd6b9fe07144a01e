// Finds out which host a folder is built for.

import { unique, uniqueBy } from "../core/collections.ts";
import { HOST_NAMES, type HostName } from "../core/hosts.ts";
import { list } from "../core/text.ts";
import { unescaped } from "../core/url.ts";
import { pagesHost } from "./cloudflare.ts";
import { nearestConfigs, type ProjectFolder } from "./configured.ts";
import { eitherHost } from "./either.ts";
import { type Host, type HostAnswer, type Layout, NOT_FOUND, type RuleProblem, readsRuleFiles } from "./host.ts";
import { netlifyHost } from "./netlify.ts";
import { notAtTop, openHost, pagesWorkflowIn, projectRoot, unreadIn } from "./open.ts";
import { fallbackFileIn, nginxFilesIn, unappliedRulesIn } from "./other-servers.ts";
import { fallback, PLAIN_HOST, plainLayout } from "./plain.ts";
import type { FoundHost, HostChoice } from "./served.ts";

/** Signs of another host, which would not read the rules of this one. nginx's file counts only beside bare files of rules. */
function maybeElsewhere(
  { names, files, rules }: Host,
  folders: readonly ProjectFolder[],
  project: ProjectFolder,
): RuleProblem[] {
  const isConfigured = names.length === 1;
  if (isConfigured && !rules.some(({ isBuiltIn }) => !isBuiltIn)) return [];
  const domain = folders[0]?.nameOf("CNAME");
  const [nginx] = isConfigured ? [] : nginxFilesIn(project);
  const signs = [
    ["GitHub Pages", domain ?? pagesWorkflowIn(folders)],
    ["Vercel", !names.includes("vercel") && project.nameOf(".vercel/project.json")],
    ["nginx", nginx && project.nameOf(nginx)],
  ] as const;
  const [title, file] = signs.find(([, sign]) => sign) ?? [];
  if (!file) return [];
  return [
    {
      cause: "not-deployed",
      rule: { file, line: 1 },
      about: domain ? "CNAME beside rules" : "another host beside rules",
      message: `${file} suggests ${title}, which does not read ${list(files, Infinity, "or")}. Name the host with --hosted-on.`,
      fix: domain
        ? "On GitHub Pages, keep CNAME and remove the files of rules. On another host, remove CNAME."
        : "If that is the host, put the rules where it takes them.",
    },
  ];
}

function withCaseDoubt(answer: HostAnswer, { pathname }: URL): HostAnswer {
  const isPrettyPage = answer.file?.endsWith(".html") && !answer.rule && !pathname.endsWith(".html");
  const doubt = "Netlify redirects it to lower case, and Cloudflare Pages does not";
  return isPrettyPage && !answer.isFallback && /[A-Z]/.test(unescaped(pathname)) ? { doubt, ...answer } : answer;
}

/** Rule files that Netlify and Cloudflare both read. Files are found as on a plain server, since the host is not known. */
function ruleFilesHost(build: ProjectFolder, project: ProjectFolder): Host | undefined {
  const site = { redirects: build.read("_redirects"), headers: build.read("_headers") };
  if (!site.redirects && !site.headers) return undefined;
  const netlify = netlifyHost({ ...site, layout: plainLayout });
  // Cloudflare drops the rule that serves an app's routes, but with no 404.html it serves them by itself.
  const layout: Layout = (url, files) => {
    const answer = plainLayout(url, files);
    const isRoute = answer === NOT_FOUND && !files.has("/404.html") && netlify.answer(url, files).isFallback;
    return isRoute ? fallback(files) : answer;
  };
  const either = eitherHost([netlify, pagesHost({ ...site, layout, functions: project.list("functions") })]);
  return { ...either, answer: (url, files) => withCaseDoubt(either.answer(url, files), url) };
}

async function hostOf(
  folders: readonly ProjectFolder[],
  paths: readonly string[],
  { named, seen }: HostChoice,
): Promise<Omit<FoundHost, "limited"> | undefined> {
  const [build] = folders as [ProjectFolder];
  const configs = uniqueBy(nearestConfigs(folders, named), ({ name }) => name);
  const open = (name: HostName): Promise<Host> =>
    openHost(
      name,
      configs.find((each) => each.name === name),
      folders,
    );
  const byFiles = async (name: HostName, marker: string | undefined): Promise<Omit<FoundHost, "limited">> => {
    const host = await open(name);
    return {
      host: { ...host, files: unique([...host.files, ...(marker ? [marker] : [])]) },
      foundBy: "configuration",
    };
  };
  const [only, other] = configs;
  const project = projectRoot(undefined, folders);
  if (named === "single-page") {
    const unapplied = unappliedRulesIn(build, project, paths, { addsEnding: false });
    return { host: { ...(await open(named)), ...unapplied }, foundBy: "option" };
  }
  if (named) return { host: await open(named), foundBy: "option" };
  if (only && !other) {
    const host = await open(only.name);
    const doubts = seen === only.name ? [] : maybeElsewhere(host, folders, project);
    return { host: { ...host, problems: [...host.problems, ...doubts] }, foundBy: "configuration" };
  }
  const markers = [
    build.nameOf("_routes.json"),
    build.nameOf("_worker.js"),
    ...["js", "ts"].map((ending) => project.nameOf(`functions/_middleware.${ending}`)),
  ];
  const marker = only ? undefined : markers.find(Boolean);
  if (marker) return byFiles("cloudflare-pages", marker);
  const [shown] = only ? [] : HOST_NAMES.filter((name) => unreadIn(project, name).length > 0);
  if (shown) return byFiles(shown, undefined);
  if (seen && (!only || configs.some(({ name }) => name === seen)))
    return { host: await open(seen), foundBy: "other-side" };
  const several = only
    ? eitherHost(await Promise.all(configs.map(({ name }) => open(name))))
    : ruleFilesHost(build, project);
  const domain = build.nameOf("CNAME");
  if (several)
    return {
      host: { ...several, problems: only ? [] : maybeElsewhere(several, folders, project) },
      foundBy: "configuration",
    };
  if (domain) return byFiles("github-pages", domain);
  const link = project.nameOf(".vercel/project.json");
  if (link) return byFiles("vercel", link);
  const nginx = fallbackFileIn(project);
  const unapplied = unappliedRulesIn(build, project, paths, { addsEnding: !nginx });
  if (nginx)
    return { host: { ...(await open("single-page")), files: [nginx], ...unapplied }, foundBy: "configuration" };
  const hasAny = unapplied.unseen.length + unapplied.unseenUnderBase.length > 0;
  return hasAny ? { host: { ...PLAIN_HOST, ...unapplied }, foundBy: "configuration" } : undefined;
}

/** `folders` are the build folder and those above it, and `paths` its files. Undefined where there is nothing to go on. */
export async function findHost(
  folders: readonly ProjectFolder[],
  paths: readonly string[],
  choice: HostChoice,
): Promise<Omit<FoundHost, "limited"> | undefined> {
  const found = await hostOf(folders, paths, choice);
  if (!found) return undefined;
  const { host } = found;
  const inSubfolders = readsRuleFiles(host) ? paths.filter((path) => /\/_(?:redirects|headers)$/.test(path)) : [];
  const unread = inSubfolders.flatMap((path) => folders[0]?.nameOf(path) ?? []).map(notAtTop);
  return {
    ...found,
    host: { ...host, problems: [...host.problems, ...unread] },
    isMove: choice.seen !== undefined && !host.names.includes(choice.seen),
  };
}
