import { auditJob } from "../../jobs/audit/job.ts";
import { AUDIT } from "../../report/audit.ts";
import { envFor, execute, type Flags, optionalList } from "../execute.ts";
import type { ExitCode } from "../exit.ts";
import { stopSignal } from "../signals.ts";
import { SnapshotFile } from "../snapshot-file.ts";
import { targetOf } from "../target.ts";

export function run(target: string, flags: Flags & { save?: string }): Promise<ExitCode> {
  const { save } = flags;
  const snapshot = new SnapshotFile();
  const record = save === undefined ? undefined : (line: string) => snapshot.add(line);
  const input = { ...flags, target: targetOf(target), list: optionalList(flags), record };
  const env = { ...envFor(flags, target), stop: stopSignal() };
  return execute(auditJob, input, AUDIT, flags, env, async () => {
    if (save !== undefined) await snapshot.save(save);
  });
}
