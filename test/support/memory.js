// Sites with no server, for the many small cases of crawling and comparing.

import { CanicrawlError } from "../../src/core/errors.ts";
import { chunksOf } from "../../src/core/streams.ts";
import { crawl } from "../../src/crawl/crawl.ts";
import { planCrawl } from "../../src/crawl/plan.ts";
import { openSource } from "../../src/crawl/source.ts";
import { findHost } from "../../src/hosts/find.ts";
import { auditJob } from "../../src/jobs/audit/job.ts";
import { runJob, wholeEnv } from "../../src/jobs/job.ts";
import { Web } from "../../src/site/web.ts";
import { numbered, page, urlset } from "./site.js";

export const SITE = "https://a.test";
export const STAGING = "http://localhost:3000";

/** A route that gives no answer. */
export const DROP = { fails: "unreachable" };

/**
 * Routes are as for `startSite`, by path on SITE or by full URL, but a function returns its route. A route's `drawn` is
 * what a browser makes of it: HTML, or more of what a browser reports. Its `asks` are the types and paths of requests.
 */
export function memoryWeb(routes, network = {}) {
  const [requests, byName, renders, notices, steps] = [[], [], [], [], []];
  const routeAt = (url) => {
    const path = url.href.slice(url.origin.length);
    const route = routes[url.href] ??
      (url.origin === SITE ? routes[path] : undefined) ??
      routes[`${url.origin}*`] ??
      (url.origin === STAGING ? undefined : routes["*"]) ?? { status: 404 };
    return typeof route === "function" ? route(path, url) : route;
  };
  async function fetcher(url, read, { userAgent, page: byPage } = {}) {
    if (!byPage) (userAgent ? byName : requests).push(url.href.replace(SITE, ""));
    const usual = await routeAt(url);
    const route =
      (userAgent?.includes("Googlebot") && usual.forGooglebot) ||
      (/bingbot/i.test(userAgent) && usual.forBingbot) ||
      usual;
    if (route.fails) throw new CanicrawlError(route.fails, "it was dropped");
    const { status = 200, headers = [], body = "" } = typeof route === "string" ? { body: route } : route;
    const fill = (text) => text.replaceAll("{origin}", url.origin);
    const lines = (Array.isArray(headers) ? headers : Object.entries(headers)).map(([name, value]) => [
      name,
      fill(value),
    ]);
    return read({ status, headers: lines, body: chunksOf(Buffer.from(fill(body))) });
  }
  const browser = {
    async draw(url, loader) {
      if (network.whyNoBrowser) return network.whyNoBrowser;
      renders.push(url.pathname);
      const served = await loader.load({ url, method: "GET", type: "document", headers: [], frameOrigins: null });
      const text = Buffer.from(served.body).toString();
      const { drawn = text } = await routeAt(
        served.headers.some(([name]) => name === "x-staging") ? new URL(url.pathname, STAGING) : url,
      );
      if (drawn instanceof Error) throw drawn;
      for (const [type, path] of drawn.asks ?? [])
        await loader.load({ url: new URL(path, url), method: "GET", type, headers: [], frameOrigins: null });
      const report = typeof drawn === "string" ? { html: drawn } : { html: text, ...drawn, asks: undefined };
      return { location: url.href, rejected: [], errors: [], mainLength: 1000, timedOut: false, ...report };
    },
  };
  const web = new Web({ fetcher, ...network }, { browser: network.hasNoBrowser ? undefined : browser });
  const env = { web, notice: (message) => notices.push(message), progress: (message) => steps.push(message) };
  return { requests, byName, renders, notices, steps, env };
}

export async function crawlOf(routes, { target = SITE, as, stop, network, ...options } = {}) {
  const { env: given, ...log } = memoryWeb(routes, network);
  const env = wholeEnv({ ...given, stop });
  const crawled = await crawl(
    planCrawl(await openSource(target, { as: as && new URL(as) }, env), options, env.now),
    env,
  );
  return {
    ...crawled,
    ...log,
    paths: crawled.pages.map(({ url }) => pathIn(url)),
    states: statesByPath(crawled.pages),
  };
}

/** It also gives the snapshot, as a file. */
export async function auditOf(routes, { stop, network, ...input } = {}) {
  const { env, ...log } = memoryWeb(routes, network);
  const lines = [];
  const audit = await runJob(
    auditJob,
    { target: SITE, record: (line) => lines.push(line), ...input },
    { ...env, stop },
  );
  return { ...audit, ...log, lines, snapshot: fileOf(lines.join("")), states: statesByPath(audit.pages) };
}

export function fileOf(text, name = "snapshot") {
  return { name, open: () => chunksOf(Buffer.from(text)) };
}

function projectFolder(files, prefix, build) {
  const list = (path) =>
    Object.keys(files).flatMap((each) =>
      each.startsWith(`${prefix}${path}/`) ? each.slice(`${prefix}${path}/`.length) : [],
    );
  const nameOf = (path) => (prefix + path in files ? (prefix ? path : `${build}/${path}`) : undefined);
  return {
    toBuild: prefix && build,
    nameOf,
    read: (path) => nameOf(path) && { name: nameOf(path), text: files[prefix + path] },
    names: () =>
      Object.keys(files).flatMap((each) => (each.startsWith(prefix) ? each.slice(prefix.length).split("/", 1) : [])),
    list,
  };
}

/** Files are text, or routes. Those that start with ../ are in the project above the folder. */
export function folderOf(files, name = "dist") {
  const paths = Object.keys(files).filter((path) => !path.startsWith("../"));
  const findHostIn = async (choice) => {
    const found = await findHost([projectFolder(files, "", name), projectFolder(files, "../", name)], paths, choice);
    return found && { ...found, limited: (work) => work() };
  };
  return { name, paths, read: (path) => chunksOf(Buffer.from(files[path].body ?? files[path])), findHost: findHostIn };
}

export function pathIn(url) {
  return url.replace(/^https?:\/\/[^/]*/, "");
}

export function statesByPath(pages) {
  return Object.fromEntries(pages.map(({ url, state }) => [pathIn(url), state]));
}

/** Routes at `${prefix}0`, `${prefix}1` and so on. */
export function many(length, prefix, make = (path) => page(path)) {
  return Object.fromEntries(numbered(length, (n) => [prefix + n, make(prefix + n, n)]));
}

/** The routes, and a home page that links to each. */
export function linked(routes, home = "/") {
  return { [home]: page("home", Object.keys(routes)), ...routes };
}

/** The routes, a home page, and a sitemap that lists them all. */
export function listed(routes) {
  const all = { "/": page("home"), ...routes };
  return { ...all, "/sitemap.xml": urlset(Object.keys(all).map((path) => `{origin}${path}`)) };
}

/** The same routes on another origin. */
export function on(origin, routes) {
  return Object.fromEntries(Object.entries(routes).map(([path, route]) => [origin + path, route]));
}
