import type { Occurrence } from "../core/finding.ts";
import { escapeMarkup, figure, printable } from "../core/text.ts";
import {
  type Block,
  barText,
  type Cell,
  code,
  diffCell,
  type FindingItem,
  longestBar,
  MARKS,
  placeText,
  SEVERITY_TONES,
  type Section,
  type Step,
  styled,
} from "./blocks.ts";
import { REPORT_STYLE } from "./style.ts";

const REPORT_START = '<main class="report">';

/** Whether `toHtmlPage` wrote this. */
export function isReport(html: string): boolean {
  return html.includes(REPORT_START);
}

/** The `trouble` that `toHtmlPage` was given. */
export function troubleIn(html: string): number {
  return Number(/<body data-trouble="(\w+)">/.exec(html)?.[1] ?? 0);
}

function text(value: string): string {
  return escapeMarkup(printable(value));
}

function inline(cell: Cell): string {
  const { text: value, tone, code: isCode, href } = styled(cell);
  if (href) return `<a href="${text(href)}" rel="noreferrer" target="_blank">${text(value)}</a>`;
  if (isCode) return value && `<code>${text(value)}</code>`;
  return tone ? `<span class="${tone}">${text(value)}</span>` : text(value);
}

function each<T>(items: readonly T[], render: (item: T) => string): string {
  return items.map(render).join("");
}

function tableHtml(columns: string[], sections: Section[]): string {
  const head = each(columns, (name) => `<th scope="col">${text(name)}</th>`);
  const body = each(sections, ({ title, rows }) => {
    const caption = title ? `<tr><th scope="rowgroup" colspan="${columns.length}">${text(title)}</th></tr>` : "";
    const cells = (row: Cell[]): string =>
      row.map((cell, at) => `<td data-label="${text(columns[at] ?? "")}">${inline(cell)}</td>`).join("");
    return `<tbody>${caption}${each(rows, (row) => `<tr>${cells(row)}</tr>`)}</tbody>`;
  });
  // It can scroll sideways, so the keyboard must be able to reach it.
  return `<div class="scroll" tabindex="0"><table class="stacks"><thead><tr>${head}</tr></thead>${body}</table></div>`;
}

function placesHtml({ occurrences = [], count = 0, message }: FindingItem): string {
  const item = (place: Occurrence): string =>
    `<li>${inline(code(placeText(place)))}${place.message === message || (place.message === occurrences[0]?.message && place !== occurrences[0]) ? "" : ` ${text(place.message)}`}</li>`;
  const summary =
    count > occurrences.length
      ? `The first ${figure(occurrences.length)} of ${figure(count)} places`
      : count > 1
        ? `All ${figure(count)} places`
        : "Where";
  return occurrences.length > 0
    ? `<details><summary>${summary}</summary><ul>${each(occurrences, item)}</ul></details>`
    : "";
}

function findingHtml(item: FindingItem): string {
  const { id, severity, where, message, example, fix, diff, effect } = item;
  const tone = SEVERITY_TONES[severity];
  const parts = [
    `<p class="where"><b class="${tone}">${severity}</b> <span>${text(where)}</span> <code>${text(id)}</code></p>`,
    `<p>${text(message)}</p>`,
    placesHtml(item),
    example && `<p class="aside">Example: ${inline(code(example))}</p>`,
    fix && `<p class="aside"><b>Fix:</b> ${text(fix)}</p>`,
    diff && `<pre>${diff.map((line) => inline(diffCell(line))).join("\n")}</pre>`,
    effect && `<p class="aside"><b>Effect:</b> ${text(effect)}</p>`,
  ];
  return `<li class="finding is-${tone}">${parts.filter(Boolean).join("")}</li>`;
}

function stepHtml({ url, status, detail, arrow }: Step): string {
  const next = arrow ? `<p class="arrow">↓ ${text(arrow)}</p>` : "";
  return `<li><p class="step"><b>${inline(status)}</b> ${inline(code(url))} <span class="muted">${text(detail)}</span></p>${next}</li>`;
}

/** Drawn with SVG attributes, since the web page's Content Security Policy allows no inline style. */
function barsHtml({ series, rows }: Block & { kind: "bars" }): string {
  const longest = longestBar(rows);
  const bar = (values: number[]): string => {
    let end = 0;
    const rects = series.map(({ colour }, at) => {
      const [x, width] = [end, values[at] ? Math.max(0.4, (values[at] / longest) * 100) : 0];
      end += width;
      return width > 0
        ? `<rect class="fill-${colour}" x="${x.toFixed(2)}%" width="${width.toFixed(2)}%" height="100%"/>`
        : "";
    });
    return `<svg aria-hidden="true">${rects.join("")}</svg>`;
  };
  const used = series.filter(({ name }, at) => name && rows.some(({ values }) => values[at]));
  const legend = each(
    used,
    ({ name, colour }) =>
      `<span><svg aria-hidden="true"><rect class="fill-${colour}" width="100%" height="100%"/></svg>${text(name)}</span>`,
  );
  const body = each(
    rows,
    ({ label, values }) =>
      `<li><span>${text(label)}</span>${bar(values)}<span class="muted">${text(barText(series, values))}</span></li>`,
  );
  return `<div>${legend && `<p class="legend">${legend}</p>`}<ul class="bars">${body}</ul></div>`;
}

function blockHtml(block: Block): string {
  switch (block.kind) {
    case "headline":
      return `<p class="headline is-${block.tone}"><span class="mark" aria-hidden="true">${MARKS[block.tone]}</span><span>${text(block.text)}</span></p>`;
    case "heading":
      return `<h2>${text(block.text)}</h2>`;
    case "text":
      return `<p>${inline(block)}</p>`;
    case "list":
      return `<ul>${each(block.items, (item) => `<li>${text(item)}</li>`)}</ul>`;
    case "facts":
      return `<dl>${each(block.rows, ([label, value]) => `<dt>${text(label)}</dt><dd>${inline(value)}</dd>`)}</dl>`;
    case "table":
      return tableHtml(block.columns, block.sections);
    case "findings":
      return `<ul class="findings">${each(block.items, findingHtml)}</ul>`;
    case "code":
      return `<pre>${block.text.split("\n").map(text).join("\n")}</pre>`;
    case "excerpt":
      return `<pre>${each(block.lines, ({ number, text: line }) => `<span class="muted">${String(number ?? "…").padStart(4)}</span>  ${text(line)}\n`)}</pre>`;
    case "bars":
      return barsHtml(block);
    case "more": {
      const { count, held, blocks } = block;
      const rest =
        count > held
          ? `<p class="muted">The other ${figure(count - held)} are in the CSV or JSON of this check.</p>`
          : "";
      return held > 0
        ? `<details class="more"><summary>Show ${figure(held)} more</summary>${toHtml(blocks)}${rest}</details>`
        : rest;
    }
    case "chain":
      return `<ol class="chain">${each(block.steps, stepHtml)}</ol>`;
  }
}

/** Markup for inside an element of class `report`. */
export function toHtml(blocks: readonly Block[]): string {
  return blocks.map(blockHtml).join("\n");
}

/** A page that stands alone: it has no script, loads nothing, and prints well. */
/** `trouble` says how far the run may have been from showing the site at work. */
export function toHtmlPage(title: string, blocks: readonly Block[], trouble = 0): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<title>${text(title)}</title>
<style>${REPORT_STYLE}
main { max-width: 56rem; margin: 2.5rem auto; padding: 0 1.25rem; }
@media print { main { margin: 0; padding: 0; max-width: none; } }
</style>
</head>
<body data-trouble="${trouble}">
${REPORT_START}
<h1>${text(title)}</h1>
${toHtml(blocks)}
</main>
</body>
</html>
`;
}
