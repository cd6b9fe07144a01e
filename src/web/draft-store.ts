// An unsaved draft outlives a reload. It is kept for this tab only, and goes when the tab closes.

import { toByteString, toBytes } from "../robots/bytes.ts";
import { isCut, isUnsaved, localFile } from "./rules-file.ts";
import type { Workspace } from "./workspace.ts";

const [URL_KEY, RULES_KEY] = ["canicrawl-draft-url", "canicrawl-draft-rules"];

export function storeDraft({ url, rules }: Workspace): void {
  sessionStorage.removeItem(RULES_KEY);
  if (!isUnsaved(rules) || isCut(rules)) return;
  sessionStorage.setItem(URL_KEY, url);
  sessionStorage.setItem(RULES_KEY, toByteString(rules.bytes));
}

export function storedDraft(): Partial<Workspace> {
  const rules = sessionStorage.getItem(RULES_KEY);
  return rules === null
    ? {}
    : { url: sessionStorage.getItem(URL_KEY) ?? "", rules: localFile("restored", "your draft", toBytes(rules)) };
}
