import { printable } from "../core/text.ts";
import { type Block, barText, type Cell, code, MARKS, moreText, styled } from "./blocks.ts";

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

/** Escapes Markdown. A word joiner after @ keeps the text from mentioning a user in a pull request. */
function plain(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]|~$<>]|&(?=#?\w+;)/g, (mark) => ENTITIES[mark] ?? `\\${mark}`)
    .replace(/@(?=\w)/g, "@&#8288;");
}

function inline(cell: Cell): string {
  const { text, code: isCode } = styled(cell);
  if (!isCode || text === "") return plain(text);
  return /[`<|\\]/.test(text) ? `<code>${plain(text)}</code>` : `\`${printable(text)}\``;
}

function tableOf(columns: string[], rows: Cell[][]): string {
  return [columns, columns.map(() => "---"), ...rows].map((row) => `| ${row.map(inline).join(" | ")} |`).join("\n");
}

function blockText(block: Block): string {
  switch (block.kind) {
    case "headline":
      return `### ${MARKS[block.tone]} ${plain(block.text)}`;
    case "heading":
      return `#### ${plain(block.text)}`;
    case "text":
      return plain(block.text);
    case "list":
      return block.items.map((item) => `- ${plain(item)}`).join("\n");
    case "facts":
      return block.rows.map(([label, value]) => `- **${label}:** ${inline(value)}`).join("\n");
    case "table":
      return tableOf(
        block.columns,
        block.sections.flatMap(({ rows }) => rows),
      );
    case "findings":
      return tableOf(
        ["Severity", "Where", "Finding", "Example", "Fix"],
        block.items.map(({ id, severity, where, message, example, fix, effect }) => [
          severity,
          where,
          `${message} (${id})`,
          code(example ?? ""),
          [fix, effect && `Effect: ${effect}`].filter(Boolean).join(" "),
        ]),
      );
    case "excerpt":
      return tableOf(
        ["Line", "Text"],
        block.lines.map(({ number, text }) => [String(number ?? "…"), code(text)]),
      );
    case "bars":
      return block.rows
        .map(({ label, values }) => `- ${plain(label)}: ${plain(barText(block.series, values))}`)
        .join("\n");
    case "more":
      return moreText(block.count);
    case "chain":
      return tableOf(
        ["Status", "URL", "Then"],
        block.steps.map(({ status, url, arrow }) => [status, code(url), arrow ?? ""]),
      );
  }
}

export function toMarkdown(blocks: readonly Block[]): string {
  return blocks.length === 0 ? "" : `${blocks.map(blockText).join("\n\n")}\n`;
}
