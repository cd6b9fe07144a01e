import type { Outcome } from "../../core/outcome.ts";
import { runJob } from "../../jobs/job.ts";
import { type Watch, watchJob } from "../../jobs/watch/job.ts";
import { webhookAt } from "../../net/webhook.ts";
import { slackMessage, WATCH } from "../../report/watch.ts";
import { envFor, type Flags, listOf } from "../execute.ts";
import { type ExitCode, exitFor } from "../exit.ts";
import { Printer } from "../printer.ts";
import { assertReader } from "../stdout.ts";
import { withState } from "../watch-state.ts";

export async function run(
  sites: string[],
  flags: Flags & { state: string; sites?: string; webhook?: string },
): Promise<ExitCode> {
  const post = flags.webhook ? webhookAt(flags.webhook) : undefined;
  const list = flags.sites === undefined ? undefined : listOf(flags.sites, flags);
  const env = envFor({ ...flags, urls: flags.sites }, ...sites);
  const deliver = async (watch: Watch & Outcome): Promise<void> => {
    await new Printer(WATCH, flags.format).end(watch);
    const message = slackMessage(watch);
    if (!post) assertReader();
    else if (message) await post(message);
  };
  return exitFor(
    await withState(flags.state, (storeFor) => runJob(watchJob, { ...flags, sites, list, storeFor, deliver }, env)),
  );
}
