import { readBalancer } from "./balancer.ts";
import { readCombined } from "./combined.ts";
import { readJson } from "./json.ts";
import type { LineReader } from "./request.ts";
import { isFieldsLine, w3cReader } from "./w3c.ts";

export interface LogFormat {
  name: "combined" | "W3C" | "JSON lines" | "AWS load balancer";
  read: LineReader;
}

/** A log can start with a scanner's junk, or with the end of a line that rotation cut. */
const SAMPLED_LINES = 200;

/** Detects the format from the start of a log. Null if no known format fits. */
export function logFormatOf(sample: string): LogFormat | null {
  const lines = sample.split("\n", SAMPLED_LINES).map((line) => line.trim());
  if (lines.some(isFieldsLine)) return { name: "W3C", read: w3cReader() };
  const formats: LogFormat[] = [
    { name: "JSON lines", read: readJson },
    { name: "combined", read: readCombined },
    { name: "AWS load balancer", read: readBalancer },
  ];
  const fits = ({ read }: LogFormat): boolean => lines.some((line) => (read(line) ?? "unreadable") !== "unreadable");
  return formats.find(fits) ?? null;
}
