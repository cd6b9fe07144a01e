// Writes a generated or edited robots.txt to standard output, or to --out.

import { statSync } from "node:fs";
import { CanicrawlError } from "../core/errors.ts";
import { printable } from "../core/text.ts";
import type { Block } from "../report/blocks.ts";
import { toByteString, toText } from "../robots/bytes.ts";
import { tellAction } from "./action.ts";
import { repositoryPath } from "./files.ts";
import { printJson } from "./json.ts";
import { notice, printAside, write } from "./output.ts";
import { destinationOf, saveFile } from "./save.ts";

export interface OutFlags {
  out?: string;
  force?: boolean;
  format: "text" | "json";
}

interface Made {
  bytes: Uint8Array;
  changed: boolean;
}

function identityOf(path: string | null | undefined): string | undefined {
  const stats = path ? statSync(path, { throwIfNoEntry: false, bigint: true }) : undefined;
  return path && stats?.isFile() && typeof destinationOf(path) === "string" ? `${stats.dev} ${stats.ino}` : undefined;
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

/** Returns the function that writes the result. Throws early if --out would replace a file other than `source`. */
export function robotsOutput(
  source: string | undefined,
  flags: OutFlags,
): (made: Made, blocks: Block[]) => Promise<void> {
  const { out, force, format } = flags;
  const existing = identityOf(out);
  const isInPlace = existing !== undefined && existing === identityOf(source && repositoryPath(source));
  if (existing && !isInPlace && !force)
    throw new CanicrawlError(
      "invalid-input",
      `${out} already exists. Start from that file, or replace it with --force.`,
    );

  return async ({ bytes, ...summary }, blocks) => {
    const isSaved = out !== undefined && (summary.changed || !isInPlace);
    if (isSaved) await saveFile(out, bytes);
    tellAction(blocks);
    if (format === "json") return printJson({ text: toText(toByteString(bytes)), ...summary });
    if (out === undefined) await write(shown(bytes));
    if (out === undefined && blocks.length > 0 && process.stdout.isTTY) notice("");
    await printAside(blocks);
    if (isSaved) notice(`Wrote ${out}.`);
  };
}
