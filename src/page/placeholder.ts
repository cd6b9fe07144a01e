// Does a rendered page show a placeholder where its content should be?

import type { Placeholder } from "./facts.ts";

/** What the browser tells of a page. "Main" leaves out its header, menus and footer. */
export interface Outline {
  /** Characters other than white space, shown or not. */
  textLength: number;
  mainLength: number;
  /** The first short texts that are on show in the main part, and those of them that are headings. */
  texts: string[];
  headings: string[];
  /** An image, a video, a frame or a drawing. */
  hasMedia: boolean;
  /** An element that says that it is busy, or is named as a spinner. */
  hasSpinner: boolean;
  /** An element in which frameworks draw the app. */
  hasEmptyRoot: boolean;
}

const WAITING =
  "loading|please wait|(?:just )?(?:one|a) moment|(?:wird )?geladen|lädt|laden|chargement|cargando|carregando|caricamento|ładowanie|загрузка|加载中|読み込み中|로딩";
/** "Loading docks" is a title, and "Loading products…" is not. */
const LOADING = new RegExp(`^(?:${WAITING})(?:[.!]?|.{0,40}(?:\\.\\.\\.|…)|,? please wait\\.?)$`, "iu");
const ERROR =
  /^(?:o+ps\W+|sorry\W+)?(?:(?:unexpected )?application error|something(?: has|'s)? (?:went|gone) wrong|an? (?:unexpected )?error (?:has )?occurred|internal (?:server )?error|(?:failed|unable) to (?:load|fetch)|could not load|this page (?:couldn.t|could not) load|error(?::| loading|\W*$))/i;
const ERROR_STATUS = /^(?:error )?50\d(?:$| ?\W)/i;

export function placeholderOf(outline: Outline): Placeholder | undefined {
  const { textLength, mainLength, texts, headings, hasMedia, hasSpinner, hasEmptyRoot } = outline;
  if (textLength === 0 && !hasMedia && !hasSpinner) return { kind: "blank", text: "", mainLength };
  const error = headings.find((text) => ERROR_STATUS.test(text)) ?? texts.find((text) => ERROR.test(text));
  if (error) return { kind: "error", text: error, mainLength };
  const loading = texts.find((text) => LOADING.test(text));
  if (loading || hasSpinner) return { kind: "loading", text: loading ?? "", mainLength };
  return hasEmptyRoot ? { kind: "empty", text: "", mainLength } : undefined;
}

/** With less main text than this beside it, a notice is all that the page has to say. */
export const LITTLE_TEXT = 300;

/**
 * Whether it stands for the whole page, and not for some part such as the comments. A short page may well have an empty
 * element on purpose, so beside any text that counts only where its scripts `hadTrouble`.
 */
export function fillsPage({ kind, mainLength }: Placeholder, hadTrouble: boolean): boolean {
  return mainLength < LITTLE_TEXT && (kind !== "empty" || mainLength === 0 || hadTrouble);
}
