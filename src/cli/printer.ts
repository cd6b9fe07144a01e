import type { Outcome } from "../core/outcome.ts";
import { withoutSkips } from "../jobs/skips.ts";
import type { Block } from "../report/blocks.ts";
import { csvRow, csvRows } from "../report/csv.ts";
import type { Annotation } from "../report/github.ts";
import { toMarkdown } from "../report/markdown.ts";
import type { Presentation } from "../report/presentation.ts";
import { annotationText, isInAction, tellAction } from "./action.ts";
import { type JsonList, printJson, streamedList } from "./json.ts";
import { notice, print, write } from "./output.ts";

export type Format = "text" | "json" | "csv" | "github" | "markdown" | "html";

/** Prints rows as they come, where the format has a place for them, and the result at the end. */
export class Printer<Result extends object, Row extends object> {
  readonly #view: Presentation<Result, Row>;
  readonly #format: Format;
  readonly #list: JsonList | undefined;
  /** Written with the first batch, so that bad input produces no partial output. */
  #csvHeader: string;
  #shown: Row[] = [];

  constructor(view: Presentation<Result, Row>, format: Format) {
    this.#view = view;
    this.#format = format;
    this.#list = format === "json" && view.streams ? streamedList(view.streams) : undefined;
    this.#csvHeader = csvRow(view.csv?.header ?? []);
  }

  async rows(batch: Row[]): Promise<void> {
    const { keep, csv } = this.#view;
    const isData = this.#format === "json" || this.#format === "csv";
    if (keep && (!isData || isInAction)) this.#shown = keep([...this.#shown, ...batch]);
    await this.#list?.add(withoutSkips(batch));
    if (this.#format !== "csv" || !csv) return;
    const text = this.#csvHeader + csvRows(csv, batch);
    this.#csvHeader = "";
    await write(text);
  }

  async end(result: Result & Outcome): Promise<void> {
    const view = this.#view;
    const blocks = (): Block[] => view.blocks(result, this.#shown);
    const annotations = (): Annotation[] | undefined => view.annotations?.(result, this.#shown);
    const printers: Record<Format, () => Promise<void>> = {
      text: () => print(blocks()),
      json: () => printJson(result, this.#list),
      csv: () => this.rows([]),
      github: () => write(annotationText(blocks(), annotations())),
      markdown: () => write(toMarkdown(blocks())),
      html: () => write(view.page?.(result) ?? ""),
    };
    await printers[this.#format]();
    if (isInAction) tellAction(blocks(), annotations());
    if (this.#format === "json" || this.#format === "csv")
      for (const message of view.sideNotes?.(result, this.#format) ?? []) notice(message);
  }
}
