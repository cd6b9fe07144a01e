import { fileURLToPath } from "node:url";
import { buildApp, kettleApi } from "../../test/support/apps.js";
import { BIN } from "../../test/support/command.js";
import { numbered, startSite } from "../../test/support/site.js";
import { figure, median, printTable, timed } from "./measure.js";

const PAGES = 60;
const RUNS = 3;
const PEER = fileURLToPath(new URL("plain-playwright.js", import.meta.url));

async function besidePlaywright(framework) {
  const api = await startSite(kettleApi({ kettles: PAGES - 1 }));
  const app = await startSite(await buildApp(framework, api.origin));
  const urls = [app.origin, ...numbered(PAGES - 1, (n) => `${app.origin}/kettles/${n + 1}`)];
  const [ours, theirs] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const audit = await timed(process.execPath, [BIN, "audit", app.origin, "--render", "--format", "json"]);
    const plain = await timed(process.execPath, [PEER, ...urls]);
    const drawn = JSON.parse(audit.text).pages.filter(({ reason, uncertain }) => reason === "ok" && !uncertain);
    if (drawn.length !== PAGES || Number(plain.text) !== PAGES) throw new Error("Not every page was drawn.");
    ours.push(audit.seconds);
    theirs.push(plain.seconds);
  }
  await Promise.all([app.close(), api.close()]);
  const ratio = median(ours.map((seconds, run) => seconds / theirs[run]));
  return [framework, figure(median(ours), 1), `${figure(ratio, 2)}×`];
}

export async function run() {
  const rows = [await besidePlaywright("vue"), await besidePlaywright("react")];
  printTable([`App of ${PAGES} pages`, "Seconds", "Time, against plain Playwright"], rows);
}
