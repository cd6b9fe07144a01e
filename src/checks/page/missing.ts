// Detects a 200 that stands for a missing page or a server error. The phrase must make up a whole heading or a whole part of the title.

import { quote } from "../../core/text.ts";
import { unescaped } from "../../core/url.ts";
import { TITLE_SEPARATOR } from "../../page/bare.ts";
import { ARTICLE } from "../../page/body.ts";
import type { DocumentFacts, TextFact } from "../../page/facts.ts";
import { bareErrorIn, SERVER_ERROR } from "../../page/failure.ts";
import { saysMissing } from "../../page/not-found.ts";
import type { Page } from "../../page/page.ts";

/** A page with more text than this is real content, such as an article about 404 errors. */
const LONGEST_NOTICE = 4000;

/** Whether the URL has the status, or most of the words, that a title or heading gives. */
export function isNamedBy({ pathname }: Pick<URL, "pathname">, text: string): boolean {
  const wordsOf = (each: string): string[] => each.toLowerCase().match(/[\p{L}\d]{3,}/gu) ?? [];
  const [words, inPath] = [wordsOf(text), new Set(wordsOf(unescaped(pathname)))];
  const named = words.filter((word) => inPath.has(word));
  return named.some((word) => /^\d+$/.test(word)) || named.length * 2 > words.length;
}

/** The same for the last part of the path, since a folder's name says nothing of a page in it. */
export function isNamedBySlug(url: URL, text: string): boolean {
  const slug = url.pathname
    .replace(/\/(?:index\.\w+)?$/, "")
    .split("/")
    .at(-1);
  return isNamedBy({ pathname: slug ?? "" }, text);
}

/** Whether the page that was asked for at `asked` is about the error in `text`, and does not report it. */
function isAbout(text: string, { proseLength = 0 }: DocumentFacts, asked: URL): boolean {
  return proseLength >= ARTICLE || (proseLength > 0 && isNamedBy(asked, text));
}

export function missingWords(document: DocumentFacts, asked: URL): TextFact | null {
  const {
    titles: [title],
    headings,
    textLength,
  } = document;
  if (textLength > LONGEST_NOTICE) return null;
  const heading = headings.find(({ text }) => saysMissing(text));
  const isTopic = headings.some(({ text }) => /404|not found/i.test(text));
  const part = isTopic ? undefined : title?.text.split(TITLE_SEPARATOR).find(saysMissing);
  const said = heading?.text ?? part;
  return said === undefined || isAbout(said, document, asked) ? null : (heading ?? title ?? null);
}

/** "Maintenance mode" alone may be a page of a manual. */
const MAINTENANCE =
  /^\W*(?:(?:[\p{L}'’ ]+ )?(?:(?:down|closed|unavailable) for (?:scheduled )?maintenance.*|under(?:going)? (?:scheduled )?maintenance)|we(?: will|['’]ll) be (?:right back|back (?:soon|shortly)))\W*$/iu;
/** A post on a closure goes on to say what or when, where a notice only promises to be back. */
const CLOSURE =
  /for (?:scheduled )?maintenance(?:: | (?:in|on|from|this|next|until) )(?!.*\b(?:back|soon|shortly|later|notice|progress)\b)/i;

export function tellsOfClosure(text: string): boolean {
  return CLOSURE.test(text);
}

/** An article on such an error has more text than this. */
export const LONGEST_ERROR = 1000;

/** With no link and only a sentence or two, the word "Maintenance" is no topic. */
const LONGEST_BARE_NOTICE = 150;

/** The words in which the page reports a server's failure: PHP's own, or the heading or title of a short page. */
export function errorWords(document: DocumentFacts, asked: URL): TextFact | undefined {
  const { titles, headings, textLength, proseLength = 0, crash, anchors } = document;
  if (crash) return { text: crash, line: null };
  if (textLength >= LONGEST_ERROR) return undefined;
  const isBare =
    anchors.length === 0 && textLength < LONGEST_BARE_NOTICE && headings.every(({ text }) => isPlainWord(text));
  return [...headings, ...titles].find(
    ({ text }) =>
      (SERVER_ERROR.test(text) && !isAbout(text, document, asked)) ||
      (MAINTENANCE.test(text) && proseLength < ARTICLE) ||
      (isBare && isPlainWord(text)),
  );
}

/** Whether the response has nothing in it at all, as a file of no bytes. */
export function isVoid({
  textLength,
  scriptCount,
  titles,
  metas,
  links,
  bodyStart,
  stoppedAt,
}: DocumentFacts): boolean {
  return textLength + scriptCount + titles.length + metas.length + links.length === 0 && !bodyStart && !stoppedAt;
}

/** For a body that is not HTML. A few words are a proxy's message where the URL names no file, or a known error stands for one that is not text. */
export function shortTextSign({ url, shortText }: Page): string | null {
  if (shortText === "") return "is empty";
  if (shortText?.startsWith("version https://git-lfs.")) return "only with a pointer of Git LFS";
  const namesFile = /\.(?!html?$|php$|aspx?$|jsp$)\w+$/i.test(url.pathname);
  const namesText = /\.(?:txt|md)$/i.test(url.pathname);
  return shortText && (!namesFile || (!namesText && bareErrorIn(shortText)))
    ? `only with the plain text ${quote(shortText)}`
    : null;
}

const SERVER_TITLE =
  /^(?:(?:index of|directory listing for) \/|welcome to (?:nginx|openresty)|apache2 .*default page|test page for the|iis windows|caddy works|it works\W*$)/i;

/** Whether it is the title of a web server's own page, or of its list of files. */
export function isServerTitle(title: string): boolean {
  return SERVER_TITLE.test(title);
}

const REDIRECT_TITLE =
  /^(?:30[1278]\W+)?(?:moved(?: permanently| temporarily)?|(?:object|document) moved|see other|(?:temporary|permanent) redirect|redirecting)\W*$|^302 found$/i;
const LONGEST_REDIRECT_NOTICE = 300;

/** Whether it is the body that a server sends with a redirect, which a cache or an export may keep as a page. */
export function isRedirectBody({ titles: [title], textLength, anchors }: DocumentFacts): boolean {
  return textLength < LONGEST_REDIRECT_NOTICE && anchors.length <= 1 && REDIRECT_TITLE.test(title?.text ?? "");
}

const HOLDING =
  /^(?:(?:this |our |the )?(?:web ?)?site(?: is)? |we(?: are|.re| will|.ll)? )?(?:currently |temporarily )?(?:account suspended|coming soon|under construction|(?:down for |under(?:going)? |in )?(?:scheduled )?maintenance(?: mode(?: is)?(?: on| active| enabled)?)?|be (?:right )?back(?: soon| shortly)?|unavailable|offline)\W*$|^site not found\W*$/i;

/** "Under maintenance" in other languages, and the titles of firewalls' pages. */
const OTHER_NOTICE =
  /^\W*(?:wartungs(?:arbeiten|modus)|(?:site |sitio |sito )?(?:en maintenance|en mantenimiento|in manutenzione|em manutenção|in onderhoud)|przerwa techniczna|технические работы|メンテナンス中|(?:网站)?维护中|request (?:rejected|blocked)|access denied|attention required.*|just a moment|one moment,? please|redirecting|pardon our interruption|(?:sorry, )?you have been blocked|human verification)[\s.!…]*$/iu;

/** These may also be a page's topic. */
export function isPlainWord(text: string): boolean {
  return /^(?:maintenance|offline|unavailable)\W*$/i.test(text);
}

/** An ordinary page may have such a title or heading too, so it counts only beside some other sign. */
export function isHoldingText(text: string): boolean {
  return HOLDING.test(text) || OTHER_NOTICE.test(text);
}
