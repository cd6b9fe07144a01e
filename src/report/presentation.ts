import type { Outcome } from "../core/outcome.ts";
import type { Block } from "./blocks.ts";
import type { CsvFormat } from "./csv.ts";
import type { Annotation } from "./github.ts";

/** All the forms of one job's result. A front end offers those that are here, and JSON. */
export interface Presentation<Result, Row = never> {
  /** `shown` is what `keep` left of the rows. */
  blocks(result: Result & Outcome, shown: Row[]): Block[];
  keep?(rows: Row[]): Row[];
  /** The key under which JSON streams the rows, where the result does not hold them. */
  streams?: string;
  csv?: CsvFormat<Row>;
  annotations?(result: Result & Outcome, shown: Row[]): Annotation[];
  /** A page that stands alone. */
  page?(result: Result & Outcome): string;
  /** What must still be said beside JSON or CSV. */
  asides?(result: Result & Outcome, format: "json" | "csv"): string[];
}
