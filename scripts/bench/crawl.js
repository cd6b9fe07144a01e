// Needs Debian's nginx, wget, postgresql-doc-15 and python3.11-doc.

import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BIN } from "../../test/support/command.js";
import { html, numbered, page, startSite } from "../../test/support/site.js";
import { figure, median, printTable, REPORT_PEAK, timed, withScratch } from "./measure.js";

const SITES = {
  "postgresql-doc-15": "/usr/share/doc/postgresql-doc-15/html",
  "python3.11-doc": "/usr/share/doc/python3.11/html",
};
const RUNS = 7;

const audit = (origin, ...node) =>
  timed(process.execPath, [...node, BIN, "audit", origin, "--no-render", "--max-pages", "100000", "--format", "json"]);

const checkedIn = ({ text }) => figure(Number(/^ {2}"checked": (\d+)/m.exec(text)[1]));

async function besideOthers(file, [name, root]) {
  const spare = await startSite();
  await spare.close();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    .map((each) => `${each}_temp_path ${each};`)
    .join(" ");
  const server = `server { listen 127.0.0.1:${spare.port}; root ${root}; }`;
  const config = file(
    "nginx.conf",
    `daemon off; master_process off; pid pid; worker_rlimit_nofile 16384; events { worker_connections 8192; } http { include /etc/nginx/mime.types; access_log off; ${temporary} ${server} }`,
  );
  const nginx = spawn("nginx", ["-p", dirname(config), "-c", config, "-e", "error.log"]);
  await sleep(500);
  const { origin } = spare;
  const tools = [
    () => audit(origin),
    () =>
      timed(process.execPath, [
        "node_modules/.bin/linkinator",
        origin,
        "--recurse",
        "--concurrency",
        "4",
        "--format",
        "json",
        "--skip",
        `^(?!${origin})`,
      ]),
    () => timed("wget", ["--spider", "-r", "-l", "inf", "-q", "-nd", origin], dirname(config)),
  ];
  const runs = tools.map(() => []);
  for (let run = 0; run < RUNS; run++) for (const [at, tool] of tools.entries()) runs[at].push(await tool());
  nginx.kill();
  const [ours, linkinator, wget] = runs.map((each) => median(each.map(({ seconds }) => seconds)));
  return [name, checkedIn(runs[0][0]), figure(ours), `${figure(linkinator / ours, 2)}×`, `${figure(wget / ours, 2)}×`];
}

async function generated(pages) {
  const site = await startSite({
    "*"(request, response) {
      const n = Number(/^\/(?:s\d+\/page-(\d+))?$/.exec(request.url)?.[1] ?? (request.url === "/" ? 0 : Number.NaN));
      site.requests.length = 0;
      if (Number.isNaN(n)) return response.writeHead(404).end();
      const links = Array.from({ length: 50 }, (_, at) => (n * 50 + at + 1) % pages).map(
        (to) => `<a href="${to ? `/s${to % 40}/page-${to}` : "/"}">${to}</a>`,
      );
      const { body, headers } = html(
        `<link rel="canonical" href="${site.origin}${request.url}">`,
        `<p>Page ${n}</p>${links.join("\n")}`,
      );
      response.writeHead(200, headers.flat()).end(body);
    },
  });
  const { seconds, text, peak } = await audit(site.origin, "--max-old-space-size=512", REPORT_PEAK);
  await site.close();
  return [checkedIn({ text }), figure(seconds), figure((seconds * 1000) / pages, 2), `${figure(peak)} MB`];
}

/** Serves pages that each link to ten more. `respond` sends page `n`, given its links. */
async function tree(pages, respond) {
  const site = await startSite({
    "*"({ url }, response) {
      const n = url === "/" ? 0 : Number(/^\/page-(\d+)/.exec(url)?.[1]);
      site.requests.length = 0;
      if (Number.isNaN(n)) return response.writeHead(404).end();
      const links = numbered(10, (at) => n * 10 + at + 1)
        .filter((to) => to < pages)
        .map((to) => `/page-${to}`);
      respond(n, links, ({ body, headers }) => response.writeHead(200, headers.flat()).end(body));
    },
  });
  return site;
}

/** The limit is the sum of the delays, shared among four connections. */
async function withSlowPages(pages) {
  const delayOf = (n) => (n % 50 === 25 ? 1500 : 40);
  const site = await tree(pages, (n, links, send) => setTimeout(send, delayOf(n), page(n, links)));
  const run = await audit(site.origin);
  await site.close();
  const limit = numbered(pages, delayOf).reduce((sum, ms) => sum + ms) / 4000;
  return [checkedIn(run), figure(run.seconds), `${figure(run.seconds / limit, 2)}×`];
}

/** Each page is 2 MB of links that no other page has. */
async function withLongLinks() {
  const long = (n) => `/page-${n}-${randomBytes(4500).toString("hex")}`;
  const site = await tree(Infinity, (n, _, send) =>
    send(
      page(
        n,
        numbered(220, (at) => long((n * 220 + at + 1) % 1e9)),
      ),
    ),
  );
  const run = await timed(process.execPath, [
    REPORT_PEAK,
    BIN,
    "audit",
    site.origin,
    "--no-render",
    "--format",
    "json",
  ]);
  await site.close();
  return [checkedIn(run), figure(run.seconds), `${figure(run.peak)} MB`];
}

export function run() {
  return withScratch(async (file) => {
    const rows = [];
    for (const each of Object.entries(SITES)) rows.push(await besideOthers(file, each));
    printTable(["Site", "URLs", "Seconds", "Speed against linkinator", "Against wget"], rows);
    printTable(
      ["Pages, one in 50 slow", "Seconds", "Time, against the limit"],
      [await withSlowPages(500), await withSlowPages(1000)],
    );
    printTable(["Pages of 9 kB links", "Seconds", "Peak memory"], [await withLongLinks()]);
    printTable(
      ["Pages of 50 links, in a 512 MB heap", "Seconds", "ms a page", "Peak memory"],
      [await generated(10_000), await generated(100_000)],
    );
  });
}
