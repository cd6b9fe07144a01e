// Results go to standard output; notices and progress go to standard error.

import { styleText } from "node:util";
import type { Progress } from "../core/fetcher.ts";
import { printable, redacted } from "../core/text.ts";
import type { Block } from "../report/blocks.ts";
import { type Terminal, toTerminal } from "../report/terminal.ts";
import { writeOut } from "./stdout.ts";

const STYLES = { good: "green", bad: "red", warn: "yellow", muted: "dim", bold: "bold" } as const;
const WIDEST = 110;
const PROGRESS_EVERY_MS = 100;

let progressShown = false;
let progressAt = 0;

function clearProgress(): void {
  if (progressShown) process.stderr.write("\r\x1b[K");
  progressShown = false;
}

/** One line that rewrites itself, on a terminal only. */
export const progress: Progress = (message) => {
  if (!process.stderr.isTTY || Date.now() - progressAt < PROGRESS_EVERY_MS) return;
  process.stderr.write(`\r\x1b[K${printable(message).slice(0, (process.stderr.columns || 80) - 1)}`);
  progressShown = true;
  progressAt = Date.now();
};

export function notice(message: string): void {
  clearProgress();
  process.stderr.write(`${printable(redacted(message))}\n`);
}

export function write(data: string | Uint8Array): Promise<void> {
  clearProgress();
  return writeOut(data);
}

async function render(blocks: readonly Block[], stream: NodeJS.WriteStream): Promise<string> {
  const hasColour = stream.isTTY && stream.hasColors();
  // string-width is slow to load, and only wide characters and combining marks need it.
  const isNarrow = !/[\u0300-\u036f\u0483-\u1fff\u231a-\u23ff\u2600-\u2712\u2718-\uffff]/.test(JSON.stringify(blocks));
  const terminal: Terminal = {
    columns: stream.isTTY ? Math.min(stream.columns || WIDEST, WIDEST) : Infinity,
    paint: (style, text) => (hasColour && text ? styleText(STYLES[style], text) : text),
    widthOf: isNarrow ? (text) => text.length : (await import("string-width")).default,
  };
  return toTerminal(blocks, terminal);
}

export async function print(blocks: readonly Block[]): Promise<void> {
  await write(await render(blocks, process.stdout));
}

/** Prints to standard error, for when standard output holds the result itself. */
export async function printAside(blocks: readonly Block[]): Promise<void> {
  clearProgress();
  process.stderr.write(await render(blocks, process.stderr));
}
