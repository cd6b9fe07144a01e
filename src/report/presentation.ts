import type { Outcome } from "../core/outcome.ts";
import type { Block } from "./blocks.ts";
import type { CsvFormat } from "./csv.ts";
import type { Annotation } from "./github.ts";

/** The output formats of one job's result. A front end offers those defined here, plus JSON. */
export interface Presentation<Result, Row = never> {
  /** `shown` holds the rows that `keep` returned. */
  blocks(result: Result & Outcome, shown: Row[]): Block[];
  keep?(rows: Row[]): Row[];
  /** The key under which JSON streams the rows, where the result does not hold them. */
  streams?: string;
  csv?: CsvFormat<Row>;
  annotations?(result: Result & Outcome, shown: Row[]): Annotation[];
  /** A standalone HTML page. */
  page?(result: Result & Outcome): string;
  /** Notes to print beside JSON or CSV output, which has no place for them. */
  sideNotes?(result: Result & Outcome, format: "json" | "csv"): string[];
}
