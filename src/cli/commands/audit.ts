import { auditJob } from "../../jobs/audit/job.ts";
import { AUDIT } from "../../report/audit.ts";
import { assertOutputs, saveSnapshot } from "../audit-files.ts";
import { envFor, execute, type Flags, optionalList } from "../execute.ts";
import type { ExitCode } from "../exit.ts";
import { sourceOf } from "../files.ts";
import { stopSignal } from "../signals.ts";
import { SnapshotFile } from "../snapshot-file.ts";
import { targetOf } from "../target.ts";

/** An audit that also saves its snapshot, unless that would replace a better one. */
function savingTo(path: string): typeof auditJob {
  return {
    ...auditJob,
    async run(input, env) {
      const snapshot = new SnapshotFile();
      const audit = await auditJob.run({ ...input, record: (line) => snapshot.add(line) }, env);
      const why = await saveSnapshot(path, audit, snapshot.bytes());
      if (why === null) return audit;
      const notSaved = `${path} was left as it is, since this crawl may not show the site at work. ${why} Save it under a new name or, if the change is meant, delete that file first.`;
      return { ...audit, notSaved };
    },
  };
}

export async function run(target: string, flags: Flags & { save?: string; robots?: string }): Promise<ExitCode> {
  await assertOutputs(target, flags);
  const job = flags.save === undefined ? auditJob : savingTo(flags.save);
  const input = { ...flags, target: targetOf(target), list: optionalList(flags), robots: sourceOf(flags.robots) };
  return execute(job, input, AUDIT, flags, { ...envFor(flags, target), stop: stopSignal() });
}
