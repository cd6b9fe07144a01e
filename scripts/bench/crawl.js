// Needs Debian's nginx, wget, postgresql-doc-15 and python3.11-doc.

import { spawn } from "node:child_process";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BIN } from "../../test/support/command.js";
import { html, startSite } from "../../test/support/site.js";
import { figure, median, printTable, REPORT_PEAK, timed, withScratch } from "./measure.js";

const SITES = {
  "postgresql-doc-15": "/usr/share/doc/postgresql-doc-15/html",
  "python3.11-doc": "/usr/share/doc/python3.11/html",
};
const RUNS = 7;

const audit = (origin, ...node) =>
  timed(process.execPath, [...node, BIN, "audit", origin, "--no-render", "--max-pages", "100000"]);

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
        "--silent",
        "--skip",
        `^(?!${origin})`,
      ]),
    () => timed("wget", ["--spider", "-r", "-l", "inf", "-q", "-nd", origin], dirname(config)),
  ];
  const runs = tools.map(() => []);
  for (let run = 0; run < RUNS; run++) for (const [at, tool] of tools.entries()) runs[at].push(await tool());
  nginx.kill();
  const [ours, linkinator, wget] = runs.map((each) => median(each.map(({ seconds }) => seconds)));
  return [
    name,
    /All ([\d,]+) URLs/.exec(runs[0][0].text)[1],
    figure(ours),
    `${figure(linkinator / ours, 2)}×`,
    `${figure(wget / ours, 2)}×`,
  ];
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
  return [
    /All ([\d,]+) URLs/.exec(text)[1],
    figure(seconds),
    figure((seconds * 1000) / pages, 2),
    `${figure(peak)} MB`,
  ];
}

export function run() {
  return withScratch(async (file) => {
    const rows = [];
    for (const each of Object.entries(SITES)) rows.push(await besideOthers(file, each));
    printTable(["Site", "URLs", "Seconds", "Speed against linkinator", "Against wget"], rows);
    printTable(
      ["Pages of 50 links, in a 512 MB heap", "Seconds", "ms a page", "Peak memory"],
      [await generated(10_000), await generated(100_000)],
    );
  });
}
