import { REFUSED_FILE_RULES } from "../site/refused-files.ts";
import { SAME_TEXT } from "../site/same-text.ts";
import { ALTERNATE_RULES } from "./alternates.ts";
import { CHILD_RULES, ENTRY_RULES } from "./entry.ts";
import { FILE_RULES } from "./file.ts";
import { LISTED_PAGE_RULES } from "./pages.ts";
import { TAG_RULES } from "./tags.ts";

export const SITEMAP_RULES = [
  ...FILE_RULES,
  ...ENTRY_RULES,
  ...TAG_RULES,
  ...CHILD_RULES,
  ...LISTED_PAGE_RULES,
  SAME_TEXT,
  ...ALTERNATE_RULES,
  ...REFUSED_FILE_RULES,
];

export type SitemapFindingId = (typeof SITEMAP_RULES)[number]["id"];
