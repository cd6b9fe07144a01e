import type { RulesFile } from "./rules-file.ts";

/** What the views share: the site, the rules and the crawler go along from one to the next. */
export interface Workspace {
  url: string;
  crawler: string;
  rules: RulesFile;
  /** What Compare holds the rules against. */
  before: RulesFile;
}

export type ViewName = "test" | "compare" | "generate" | "page" | "sitemap" | "audit";

export interface ViewProps {
  workspace: Workspace;
  update(changes: Partial<Workspace>): void;
  open(view: ViewName): void;
}
