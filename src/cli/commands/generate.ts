import type { TemplateName } from "../../generate/templates.ts";
import { generateJob } from "../../jobs/generate.ts";
import { runJob } from "../../jobs/job.ts";
import { generateBlocks } from "../../report/generate.ts";
import { envFor } from "../execute.ts";
import { type ExitCode, exitFor } from "../exit.ts";
import { sourceOf } from "../files.ts";
import type { NetworkFlags } from "../network.ts";
import { type OutFlags, robotsOutput } from "../robots-output.ts";

interface GenerateFlags
  extends NetworkFlags,
    OutFlags,
    Partial<Record<"block" | "allow" | "blockPath" | "allowPath" | "blockParam" | "sitemap", string[]>> {
  template?: TemplateName;
  from?: string;
}

export async function run(flags: GenerateFlags): Promise<ExitCode> {
  const { from, blockPath: blockPaths, allowPath: allowPaths, blockParam: blockParams, sitemap: sitemaps } = flags;
  const writeResult = robotsOutput(from, flags);
  const result = await runJob(
    generateJob,
    { ...flags, from: sourceOf(from), blockPaths, allowPaths, blockParams, sitemaps },
    envFor(flags, from),
  );
  await writeResult(result, generateBlocks(result));
  return exitFor(result);
}
