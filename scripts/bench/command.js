import { spawnSync } from "node:child_process";
import { BIN, ENV } from "../../test/support/command.js";
import { urlset } from "../../test/support/site.js";
import { readRobotsCases } from "../cases.js";
import { figure, median, milliseconds, printTable, REPORT_PEAK, timeNode, withScratch } from "./measure.js";

const MILLION = 1_000_000;
const urlAt = (n) =>
  `https://www.google.lu/${["search", "maps/place", "about", "books", "news/story"][n % 5]}/item-${n}${n % 3 ? "" : `?q=${n}`}`;

function row(title, rows, heap, args) {
  let child;
  const ms = milliseconds(() => {
    child = spawnSync(process.execPath, [`--max-old-space-size=${heap}`, REPORT_PEAK, BIN, ...args], {
      env: ENV,
      stdio: ["ignore", "ignore", "pipe", "pipe"],
    });
  });
  if (child.status !== 1) throw new Error(`${title} ended with ${child.status}: ${child.stderr}`);
  return [
    title,
    `${heap} MB`,
    figure(ms / 1000),
    figure(Math.round(rows / ms) * 1000),
    `${figure(Number(child.output[3]) / 1024)} MB`,
  ];
}

export function run() {
  return withScratch((file) => {
    const robots = [
      "--robots",
      file("robots.txt", readRobotsCases("real-files.jsonl.gz").find(({ name }) => name === "www.google.lu").bytes),
    ];
    const starts = Array.from({ length: 41 }, () => timeNode([BIN, "/a", ...robots]) / timeNode(["-e", "0"]));
    console.log(`canicrawl /a --robots file, against node -e 0: ${figure(median(starts), 2)}×\n`);

    const list = (name, rows) => ["--urls", file(name, "", rows, (n) => `${urlAt(n)}\n`), ...robots];
    const million = list("1m.txt", MILLION);
    const table = file("1m.csv", "Top pages,Clicks,Position\n", MILLION, (n) => `${urlAt(n)},${n % 997},4.2\n`);
    const [head, tail] = urlset([]).split(/(?=<\/urlset>)/);
    const sitemap = file(
      "1m.xml",
      head,
      MILLION,
      (n) => `<url><loc>${urlAt(n)}</loc><lastmod>2026-03-${10 + (n % 19)}</lastmod></url>\n`,
      tail,
    );
    printTable(
      ["Job", "Heap limit", "Seconds", "Rows a second", "Peak memory"],
      [
        row("`test --urls`, 1 million lines", MILLION, 128, million),
        row("The same, `--format csv`", MILLION, 128, [...million, "--format", "csv"]),
        row("The same, `--format json`", MILLION, 128, [...million, "--format", "json"]),
        row("`test --urls`, 1 million CSV rows with clicks", MILLION, 128, ["--urls", table, ...robots]),
        row("`test --urls`, 10 million lines", 10 * MILLION, 128, list("10m.txt", 10 * MILLION)),
        row("`sitemap check`, 1 million URLs, `--format json`", MILLION, 256, [
          "sitemap",
          "check",
          sitemap,
          ...robots,
          "--format",
          "json",
        ]),
      ],
    );
  });
}
