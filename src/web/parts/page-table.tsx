// An audit's pages, to filter, sort and export. Only one screenful is ever drawn.

import { Fragment, type VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { unique } from "../../core/collections.ts";
import { clip, count, figure, printable } from "../../core/text.ts";
import { matchesText } from "../../core/url.ts";
import type { Audit, SitePage } from "../../jobs/audit/job.ts";
import { labelOf } from "../../jobs/audit/summary.ts";
import { SITE_PAGE_CSV } from "../../report/audit.ts";
import { type Block, bullets, MARKS, section } from "../../report/blocks.ts";
import { pageBlocks, pageMark, pageTone } from "../../report/page.ts";
import { update, workspace } from "../model/store.ts";
import type { PageTable as Settings } from "../model/workspace.ts";
import { csvDownload } from "../shown.ts";
import { SelectField, TextField } from "./fields.tsx";
import { PAGE_SIZE, Pager } from "./pager.tsx";
import { Report } from "./report.tsx";
import { download } from "./transfer.tsx";

const WORST_FIRST = ["failing", "kept-out", "uncertain", "aside", "indexable"];

/** The sort key of each column. */
const KEYS: Record<string, (page: SitePage) => string | number> = {
  URL: ({ url }) => url,
  State: (page) => WORST_FIRST.indexOf(labelOf(page).health),
  Status: ({ hops }) => hops[0]?.status ?? 0,
  Depth: ({ depth }) => depth ?? Infinity,
  "Links in": ({ inlinks }) => -inlinks,
  "In sitemap": ({ inSitemap }) => -Number(inSitemap),
};

function set(changes: Partial<Settings>): void {
  update({ pageTable: { ...workspace().pageTable, ...changes } });
}

function idsOf({ findings, siteFindings }: SitePage): string[] {
  return [...findings.map(({ id }) => id), ...siteFindings];
}

function evidence(page: SitePage, { pages, findings }: Audit): Block[] {
  const across = findings
    .filter(({ id }) => page.siteFindings.includes(id))
    .flatMap(({ id, occurrences }) =>
      occurrences.filter(({ url }) => url === page.url).map(({ message }) => `${id}: ${message}`),
    );
  const from = page.linkedFrom.map((at) => pages[at]?.url ?? "");
  const title =
    page.inlinks > from.length
      ? `The first ${from.length} of the ${figure(page.inlinks)} pages that link to it`
      : `Linked from ${count(page.inlinks, "page")}`;
  return [
    ...pageBlocks(page, pageMark(page)),
    ...section("Across pages", bullets(across)),
    ...section(title, bullets(from, { most: 10 })),
  ];
}

function Row({ page, audit, isOpen }: { page: SitePage; audit: Audit; isOpen: boolean }): VNode {
  const tone = pageTone(page);
  const path = page.url.startsWith(audit.site) ? page.url.slice(audit.site.length) : page.url;
  return (
    <Fragment>
      <tr class={isOpen ? "chosen" : undefined} onClick={() => set({ open: isOpen ? null : page.url })}>
        <td data-label="URL">
          <button type="button" class="plain" aria-expanded={isOpen}>
            <code>{printable(clip(path || page.url, 150))}</code>
          </button>
        </td>
        <td data-label="State">
          <span class={tone}>
            {MARKS[tone]} {labelOf(page).name}
          </span>
        </td>
        <td data-label="Status">{page.hops[0]?.status}</td>
        <td data-label="Depth">{page.depth ?? "no link"}</td>
        <td data-label="Links in">{figure(page.inlinks)}</td>
        <td data-label="In sitemap">{page.inSitemap ? "yes" : "no"}</td>
      </tr>
      {isOpen && (
        <tr class="evidence">
          <td colSpan={Object.keys(KEYS).length}>
            <Report blocks={evidence(page, audit)} />
          </td>
        </tr>
      )}
    </Fragment>
  );
}

export function PageTable({ audit }: { audit: Audit }): VNode {
  const { state, finding, text, sort, isReversed, open } = workspace().pageTable;
  const [offset, setOffset] = useState(0);
  const ids = useMemo(() => unique(audit.pages.flatMap(idsOf)).sort(), [audit]);
  const states = audit.reasons.map(({ name }) => name);
  const sorted = useMemo(() => {
    const keyed = audit.pages.map((page) => ({ page, key: KEYS[sort]?.(page) ?? 0 }));
    return keyed.sort((a, b) => (a.key === b.key ? 0 : a.key < b.key === isReversed ? 1 : -1)).map(({ page }) => page);
  }, [audit, sort, isReversed]);
  // A filter value left from an earlier audit is ignored if this audit does not have it.
  const rows = useMemo(
    () =>
      sorted.filter(
        (page) =>
          (!states.includes(state) || labelOf(page).name === state) &&
          (!ids.includes(finding) || idsOf(page).includes(finding)) &&
          matchesText(page.url, text),
      ),
    [sorted, state, finding, text],
  );
  useEffect(() => setOffset(0), [rows]);
  const choices = (all: string, names: string[]): [string, string][] => [
    ["", all],
    ...names.map((name): [string, string] => [name, name]),
  ];
  const exportRows = (): void => download("pages.csv", csvDownload("", "", SITE_PAGE_CSV, rows).content);
  return (
    <>
      <div class="row fields">
        <SelectField
          label="State"
          value={states.includes(state) ? state : ""}
          options={choices("Any state", states)}
          onChange={(chosen) => set({ state: chosen })}
        />
        <SelectField
          label="Finding"
          value={ids.includes(finding) ? finding : ""}
          options={choices("Any or none", ids)}
          onChange={(chosen) => set({ finding: chosen })}
        />
        <TextField label="Filter by text" value={text} onChange={(typed) => set({ text: typed })} />
        <button type="button" onClick={exportRows}>
          Export CSV
        </button>
      </div>
      <table class="stacks pages">
        <thead>
          <tr>
            {Object.keys(KEYS).map((name) => (
              <th
                key={name}
                scope="col"
                aria-sort={name === sort ? (isReversed ? "descending" : "ascending") : undefined}
              >
                <button
                  type="button"
                  class="plain"
                  onClick={() => set({ sort: name, isReversed: name === sort && !isReversed })}
                >
                  {name}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(offset, offset + PAGE_SIZE).map((page) => (
            <Row key={page.url} page={page} audit={audit} isOpen={page.url === open} />
          ))}
        </tbody>
      </table>
      <Pager offset={offset} total={rows.length} onOffset={setOffset} />
    </>
  );
}
