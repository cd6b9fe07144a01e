import type { VNode } from "preact";
import type { ViewProps, Workspace } from "../workspace.ts";
import { CRAWLER_NAMES, TextField } from "./fields.tsx";

/** The crawler to answer for: Googlebot while the field is empty. */
export function crawlerOf({ crawler }: Workspace): string {
  return crawler.trim() || "Googlebot";
}

export function CrawlerField({ workspace, update }: Pick<ViewProps, "workspace" | "update">): VNode {
  return (
    <TextField
      label="Crawler"
      value={workspace.crawler}
      onChange={(crawler) => update({ crawler })}
      suggestions={CRAWLER_NAMES}
    />
  );
}
