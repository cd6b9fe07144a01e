import { statSync } from "node:fs";
import { CanicrawlError } from "../../core/errors.ts";
import { printable } from "../../core/text.ts";
import { TEMPLATES, type TemplateName } from "../../generate/templates.ts";
import { generate } from "../../jobs/generate.ts";
import { knownBytes } from "../../jobs/robots-source.ts";
import { generateBlocks } from "../../report/generate.ts";
import { toByteString, toText } from "../../robots/bytes.ts";
import { EXIT, type ExitCode } from "../exit.ts";
import { printJson } from "../json.ts";
import { notice, printAside, write } from "../output.ts";
import { saveFile } from "../save.ts";
import { type NetworkFlags, repositoryPath, Session } from "../session.ts";

interface Flags extends NetworkFlags {
  template?: TemplateName;
  from?: string;
  block?: string[];
  allow?: string[];
  blockPath?: string[];
  allowPath?: string[];
  blockParam?: string[];
  sitemap?: string[];
  out?: string;
  force?: boolean;
  format: "text" | "json";
}

function identityOf(path: string | null | undefined): string | undefined {
  const stats = path ? statSync(path, { throwIfNoEntry: false, bigint: true }) : undefined;
  return stats && `${stats.dev} ${stats.ino}`;
}

/** A pipe gets the exact bytes. A terminal gets text, as a fetched file may hold escape codes. */
function shown(bytes: Uint8Array): string | Uint8Array {
  return process.stdout.isTTY
    ? toText(toByteString(bytes))
        .split(/\r\n|\r|\n/)
        .map(printable)
        .join("\n")
    : bytes;
}

export async function run(flags: Flags): Promise<ExitCode> {
  const { from, out, template = "allow-all" } = flags;
  const existing = identityOf(out);
  const isInPlace = existing !== undefined && existing === identityOf(from && repositoryPath(from));
  if (existing && !isInPlace && !flags.force) {
    throw new CanicrawlError(
      "invalid-input",
      `${out} already exists. Edit it with --from ${out}, or replace it with --force.`,
    );
  }
  const start = from === undefined ? TEMPLATES[template] : knownBytes(await new Session(flags, [from]).robots(from));
  const {
    block,
    allow,
    blockPath: blockPaths,
    allowPath: allowPaths,
    blockParam: blockParams,
    sitemap: sitemaps,
  } = flags;
  const result = generate(start, { block, allow, blockPaths, allowPaths, blockParams, sitemaps });
  const { bytes, ...summary } = result;

  const isSaved = out !== undefined && (result.changed || !isInPlace);
  if (isSaved) await saveFile(out, bytes);
  if (flags.format === "json") {
    await printJson({ text: toText(toByteString(bytes)), ...summary });
    return EXIT.clean;
  }
  if (out === undefined) await write(shown(bytes));
  const blocks = generateBlocks(result, from !== undefined);
  if (out === undefined && blocks.length > 0 && process.stdout.isTTY) notice("");
  await printAside(blocks);
  if (isSaved) notice(`Wrote ${out}.`);
  return EXIT.clean;
}
