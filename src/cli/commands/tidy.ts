import { runJob } from "../../jobs/job.ts";
import { tidyJob } from "../../jobs/tidy.ts";
import { tidyBlocks } from "../../report/lint.ts";
import { envFor } from "../execute.ts";
import { type ExitCode, exitFor } from "../exit.ts";
import { sourceOf } from "../files.ts";
import type { NetworkFlags } from "../network.ts";
import { type OutFlags, robotsOutput } from "../robots-output.ts";

export async function run(path: string, flags: NetworkFlags & OutFlags): Promise<ExitCode> {
  const writeResult = robotsOutput(path, flags);
  const result = await runJob(tidyJob, { source: sourceOf(path) }, envFor(flags, path));
  await writeResult(result, tidyBlocks(result));
  return exitFor(result);
}
