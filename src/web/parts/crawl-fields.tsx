import type { VNode } from "preact";
import { isRate, RATE_RULE } from "../../core/fetcher.ts";
import { CRAWL_LIMITS, SERVER_LIMITS } from "../../core/limits.ts";
import { hasKey } from "../api.ts";
import { update, workspace } from "../model/store.ts";
import { TextField } from "./fields.tsx";

export function chosenRate(): number | undefined {
  const typed = workspace().rate.trim();
  const rate = Number(typed.replace(/^0,/, "0."));
  if (typed && !isRate(rate)) throw new Error(`The rate ${RATE_RULE}, such as 2 or 0.5.`);
  return typed ? rate : undefined;
}

export function RateField(): VNode {
  return (
    <TextField
      label="Requests a second"
      value={workspace().rate}
      onChange={(rate) => update({ rate })}
      placeholder="No limit"
    />
  );
}

/** What the server is told of these fields. */
export function crawlRequest(): { pages?: number; as?: string; rate?: number } {
  const { maxPages, address } = workspace();
  const pages = maxPages.trim() ? Number(maxPages.replace(/[\s,]/g, "")) : undefined;
  if (pages !== undefined && !Number.isInteger(pages)) throw new Error("Pages must be a whole number.");
  return { pages, as: address.trim() || undefined, rate: chosenRate() };
}

export function CrawlFields(): VNode {
  const { maxPages, address } = workspace();
  const usual = hasKey() ? CRAWL_LIMITS.pages : SERVER_LIMITS.pagesPerJob;
  return (
    <>
      <TextField
        label="For a preview, its real address"
        value={address}
        onChange={(typed) => update({ address: typed })}
        placeholder="Optional"
      />
      <TextField
        label="Most pages"
        value={maxPages}
        onChange={(typed) => update({ maxPages: typed })}
        placeholder={String(usual)}
      />
    </>
  );
}
