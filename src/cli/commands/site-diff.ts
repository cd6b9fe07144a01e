import { siteDiffJob } from "../../jobs/site-diff.ts";
import { SITE_DIFF } from "../../report/site-diff.ts";
import { envFor, execute, type Flags, optionalList } from "../execute.ts";
import type { ExitCode } from "../exit.ts";
import { targetOf } from "../target.ts";

export function run(before: string, after: string, flags: Flags): Promise<ExitCode> {
  const input = { ...flags, before: targetOf(before), after: targetOf(after), list: optionalList(flags) };
  return execute(siteDiffJob, input, SITE_DIFF, flags, envFor(flags, before, after));
}
