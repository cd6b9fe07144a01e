import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { hasScheme, startsWithHost, typedUrl } from "../../core/site.ts";
import { verifyJob } from "../../jobs/verify.ts";
import { VERIFY } from "../../report/verify.ts";
import { envFor, execute, type Flags } from "../execute.ts";
import type { ExitCode } from "../exit.ts";
import { inputFile, sourceOf } from "../files.ts";

/** A file named in the YAML is relative to the YAML, wherever the command runs. */
function beside(configPath: string, source: string): string {
  if (isAbsolute(source) || hasScheme(source)) return source;
  const path = join(dirname(configPath), source);
  return startsWithHost(source) && !existsSync(path) ? typedUrl(source).href : path;
}

export function run(path: string, flags: Flags): Promise<ExitCode> {
  const input = { config: inputFile(path), robots: sourceOf(flags.robots), origin: flags.origin };
  return execute(
    verifyJob,
    { ...input, locate: (named) => sourceOf(beside(path, named)) },
    VERIFY,
    flags,
    envFor(flags),
  );
}
