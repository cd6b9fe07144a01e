import type { VNode } from "preact";
import { CRAWL_LIMITS, SERVER_LIMITS } from "../../core/limits.ts";
import { faultOf, pageCount, rate } from "../../jobs/options.ts";
import { hasKey } from "../api.ts";
import { update, workspace } from "../model/store.ts";
import { TextField } from "./fields.tsx";

export function chosenRate(): number | undefined {
  const typed = workspace().rate.trim();
  const value = Number(typed.replace(/^0,/, "0."));
  const fault = typed && faultOf(rate, value);
  if (fault) throw new Error(`The rate ${fault}, such as 2 or 0.5.`);
  return typed ? value : undefined;
}

export function RateField(): VNode {
  return (
    <TextField
      label="Requests a second"
      value={workspace().rate}
      onChange={(typed) => update({ rate: typed })}
      placeholder="No limit"
    />
  );
}

/** The fields' values for a request to the server. Throws if one is invalid. */
export function crawlRequest(): { pages?: number; as?: string; rate?: number } {
  const { maxPages, address } = workspace();
  const pages = maxPages.trim() ? Number(maxPages.replace(/[\s,]/g, "")) : undefined;
  const fault = pages !== undefined && faultOf(pageCount, pages);
  if (fault) throw new Error(`Pages ${fault}.`);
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
