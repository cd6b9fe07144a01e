import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { decodeBytes } from "../../core/decode.ts";
import { CanicrawlError } from "../../core/errors.ts";
import { CONFIG_BYTES } from "../../core/limits.ts";
import { hasScheme, startsWithHost, typedUrl } from "../../core/site.ts";
import { readConfig } from "../../jobs/expectations.ts";
import { verify } from "../../jobs/verify.ts";
import { NOT_PROVED } from "../../proof/budget.ts";
import { verifyAnnotations, verifyBlocks } from "../../report/verify.ts";
import { type ExitCode, exitFor, failWith } from "../exit.ts";
import { nameOf, readWhole } from "../files.ts";
import { type GateFormat, printFormatted } from "../formats.ts";
import { notice } from "../output.ts";
import { type NetworkFlags, repositoryPath, Session } from "../session.ts";

interface Flags extends NetworkFlags {
  robots?: string;
  format: GateFormat;
}

/** A file named in the YAML is relative to the YAML, wherever the command runs. */
function beside(configPath: string, source: string): string {
  if (isAbsolute(source) || hasScheme(source)) return source;
  const path = join(dirname(configPath), source);
  return startsWithHost(source) && !existsSync(path) ? typedUrl(source).href : path;
}

export async function run(path: string, flags: Flags): Promise<ExitCode> {
  const config = readConfig(nameOf(path), decodeBytes(await readWhole(path, CONFIG_BYTES)));
  const robotsPath = flags.robots ?? (config.robots && beside(path, config.robots));
  if (!robotsPath)
    throw new CanicrawlError("invalid-input", `${config.name} has no robots key. Add one, or give --robots.`);
  const rules = await new Session(flags, [flags.robots]).knownRules(robotsPath);
  const result = verify(config, rules, flags.origin);
  for (const message of result.notices) notice(message);
  await printFormatted(flags.format, {
    json: result,
    blocks: verifyBlocks(config.name, result),
    annotations: verifyAnnotations(config.name, repositoryPath(robotsPath), result),
  });
  return result.passed === null ? failWith(NOT_PROVED) : exitFor(!result.passed);
}
