import { crawlers as registry } from "../../crawlers/registry.ts";
import { byPurpose, nearMisses } from "../../crawlers/select.ts";
import { crawlerAccess } from "../../jobs/crawlers.ts";
import { chosenCast } from "../../proof/cast.ts";
import { ACCESS_CSV, accessBlocks, registryBlocks } from "../../report/crawlers.ts";
import { EXIT, type ExitCode } from "../exit.ts";
import { printFormatted } from "../formats.ts";
import { notice, printCsv } from "../output.ts";
import { type NetworkFlags, Session } from "../session.ts";

interface Flags extends NetworkFlags {
  crawler?: string[];
  format: "text" | "json" | "csv";
}

export async function run(path: string | undefined, flags: Flags): Promise<ExitCode> {
  for (const message of nearMisses(flags.crawler)) notice(message);
  const rules = path === undefined ? undefined : await new Session(flags, [path]).knownRules(path);
  const named = chosenCast(flags.crawler, ...(rules ? [rules.robots.file] : []));
  const report = rules
    ? crawlerAccess(rules.robots, named)
    : crawlerAccess(null, named ?? registry.toSorted(byPurpose));
  const blocks = rules ? accessBlocks(report) : registryBlocks(report);
  await (flags.format === "csv"
    ? printCsv(ACCESS_CSV, [report.crawlers])
    : printFormatted(flags.format, { json: report, blocks }));
  return EXIT.clean;
}
