import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ENV } from "../../test/support/command.js";

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function milliseconds(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export function figure(value, digits = value < 10 ? 1 : 0) {
  return value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function printTable(header, rows) {
  console.log(`${[header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n")}\n`);
}

/** Runs Node with its output thrown away. */
export function timeNode(args) {
  return milliseconds(() => spawnSync(process.execPath, args, { env: ENV, stdio: "ignore" }));
}

/** Runs a program, and keeps its output. */
export async function timed(command, args, cwd) {
  const start = performance.now();
  const child = spawn(command, args, { cwd, env: ENV, stdio: ["ignore", "pipe", "ignore", "pipe"] });
  const [out, peak] = await Promise.all([child.stdout.toArray(), child.stdio[3].toArray(), once(child, "close")]);
  return { seconds: (performance.now() - start) / 1000, text: out.join(""), peak: Number(peak.join("")) / 1024 };
}

/** Makes a child process tell its peak memory on descriptor 3. */
export const REPORT_PEAK = `--import=data:text/javascript,import{writeSync}from"node:fs";process.on("exit",()=>writeSync(3,String(process.resourceUsage().maxRSS)))`;

/** Lends `work` a folder, and a way to write a large file there from a function of the line's number. */
export async function withScratch(work) {
  const folder = mkdtempSync(join(tmpdir(), "canicrawl-bench-"));
  const file = (name, head, lines = 0, lineAt, tail = "") => {
    const descriptor = openSync(join(folder, name), "w");
    writeSync(descriptor, head);
    for (let from = 0; from < lines; from += 10_000) {
      writeSync(
        descriptor,
        Array.from({ length: Math.min(10_000, lines - from) }, (_, at) => lineAt(from + at)).join(""),
      );
    }
    writeSync(descriptor, tail);
    closeSync(descriptor);
    return join(folder, name);
  };
  try {
    await work(file);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
