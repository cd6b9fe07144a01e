import type { VNode } from "preact";
import { SERVER_LIMITS } from "../../core/limits.ts";
import { decide } from "../../core/outcome.ts";
import { count, figure } from "../../core/text.ts";
import type { RedirectReport, RedirectResult } from "../../jobs/redirects/result.ts";
import { assessRedirects, redirectReport } from "../../jobs/redirects/result.ts";
import type { Skip } from "../../jobs/skips.ts";
import { REDIRECTS } from "../../report/redirects.ts";
import { type Call, runJob } from "../api.ts";
import { identityOf, toFile } from "../model/given.ts";
import { ask, type JobWithResult } from "../model/jobs.ts";
import { update, workspace } from "../model/store.ts";
import type { ResultView, Workspace } from "../model/workspace.ts";
import { csvDownload } from "../shown.ts";
import { runOnFile } from "../workers/clients.ts";
import { chosenRate } from "./crawl-fields.tsx";
import { TextField } from "./fields.tsx";
import { Choices } from "./list-input.tsx";
import { RunRow } from "./outcome.tsx";
import { PasteOrDrop } from "./transfer.tsx";

function set(changes: Partial<Workspace["map"]>): void {
  update({ map: { ...workspace().map, ...changes } });
}

/** The map is read here, and only its URLs go to the server, a few at a time. */
async function check({ given, ...fields }: Workspace["map"], call: Call): Promise<ResultView> {
  const [column, to, sheet, origin, as] = [fields.from, fields.to, fields.sheet, fields.origin, fields.as].map(
    (text) => text.trim() || undefined,
  );
  const { origin: url, ...map } = await runOnFile("map", { file: toFile(given), column, to, sheet, origin, as }, call);
  if (!url) throw new Error("The map has only paths. Give the site that they are on.");
  const results: RedirectResult[] = [];
  const [notAsked, siteFaults]: [Skip[], string[]] = [[], []];
  for (const waiting = [...map.rows]; waiting.length > 0; ) {
    call.progress(`Checked ${figure(results.length)} of ${count(map.rows.length, "row")}`);
    const rows = waiting.splice(0, SERVER_LIMITS.pagesPerJob);
    const part = await runJob<RedirectReport>(
      "redirects",
      { url, as, rows, rate: chosenRate() },
      { ...call, progress() {} },
    );
    results.push(...part.results);
    siteFaults.push(...part.siteFaults);
    // The rows that the server had no time for are sent again, as long as some get done.
    if (part.results.length === 0) notAsked.push(...part.notAsked);
    else waiting.unshift(...rows.filter(({ row }) => part.notAsked.some((skip) => skip.row === row)));
  }
  results.sort((a, b) => a.row - b.row);
  const report = redirectReport(results, map, { notAsked, siteFaults });
  return {
    blocks: REDIRECTS.blocks({ ...report, ...decide(assessRedirects(report)) }),
    downloads: [csvDownload("Export all rows", "redirects.csv", REDIRECTS.csv, results)],
  };
}

function askFor({ given, ...fields }: Workspace["map"]): JobWithResult<ResultView> {
  return ask("redirects", [identityOf(given), JSON.stringify(fields)]);
}

function run(): void {
  const { map } = workspace();
  askFor(map).start((call) => check(map, call));
}

export function RedirectMap(): VNode {
  const { map } = workspace();
  const asked = askFor(map);
  const choose = (option: string, value: string): void => {
    set({ [option === "column" ? "from" : option]: value });
    run();
  };
  return (
    <>
      <PasteOrDrop
        label="Old and new URLs"
        placeholder="Two columns, the old URLs first. They are sent to the server, which fetches them"
        value={map.given}
        onChange={(given) => set({ given, from: "", to: "", sheet: "" })}
      />
      <div class="row fields">
        <TextField
          label="Site that paths are on, or a preview"
          value={map.origin}
          onChange={(origin) => set({ origin })}
          placeholder="Optional"
        />
        <TextField
          label="For a preview, its real address"
          value={map.as}
          onChange={(as) => set({ as })}
          placeholder="Optional"
        />
      </div>
      <RunRow label="Check redirects" disabled={map.given === ""} asked={asked} onClick={run}>
        <Choices question={asked.job.question} onChoose={choose} />
      </RunRow>
    </>
  );
}
