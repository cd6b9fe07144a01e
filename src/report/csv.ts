import { printable } from "../core/text.ts";

export type CsvValue = string | number | boolean | null | undefined;

/** Printable ASCII that needs no quotes and starts no formula. */
const HARMLESS = /^(?:[^\0- "'+,;=@\-\x7f-\uffff][ !#-+\--:<-~]*)?$/;

function field(value: CsvValue): string {
  if (typeof value !== "string") return String(value ?? "");
  if (HARMLESS.test(value)) return value;
  // A leading apostrophe stops a spreadsheet from running a formula. Semicolons split cells in some locales.
  const text = printable(value).replace(/^(?=\s*[=+\-@])/, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function csvRow(values: readonly CsvValue[]): string {
  return `${values.map(field).join(",")}\n`;
}

/** The columns of one kind of result. */
export interface CsvFormat<T> {
  header: readonly string[];
  toValues(item: T): CsvValue[];
}

export function csvRows<T>({ toValues }: CsvFormat<T>, items: readonly T[]): string {
  let text = "";
  for (const item of items) text += csvRow(toValues(item));
  return text;
}

export function toCsv<T>(format: CsvFormat<T>, items: readonly T[]): string {
  return csvRow(format.header) + csvRows(format, items);
}
