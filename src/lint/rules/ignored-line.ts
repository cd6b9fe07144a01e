import { nearest } from "../../core/nearest.ts";
import { list } from "../../core/text.ts";
import { crawlers } from "../../crawlers/registry.ts";
import { toText } from "../../robots/bytes.ts";
import { FIELD_NAMES, type Line } from "../../robots/lines.ts";
import { fieldText, shown } from "../helpers.ts";
import type { LintProblem, LintRule } from "../rule.ts";

const delayReaders = crawlers.filter(({ crawlDelay }) => crawlDelay).map(({ name }) => name);

/** Which crawlers read each non-standard field, keyed by its lower-case name. */
const READERS = new Map([
  ["crawl-delay", `${list(delayReaders, 4)} honour it.`],
  ["content-signal", "It declares how content may be used, in Cloudflare's vocabulary, and blocks nothing."],
  ["content-usage", "It declares how content may be used, in the IETF's draft vocabulary, and blocks nothing."],
  ["license", "It points crawlers that support RSL to licence terms."],
  ["clean-param", "Yandex reads it."],
  ["host", "Only Yandex read it, until 2018."],
  ["request-rate", "SeznamBot reads it."],
  ["visit-time", "No crawler is known to read it."],
]);

function issueFor(line: Line): Omit<LintProblem, "line"> {
  const key = toText(line.key).toLowerCase();
  const readers = READERS.get(key);
  const ignores = `Google ignores ${shown(line)}`;
  if (readers) return { cause: key, message: `${ignores}. ${readers}`, fix: "Nothing, if it is meant for others." };
  const meant = key.length > 3 ? nearest(key, Object.values(FIELD_NAMES), key.length > 6 ? 2 : 1) : undefined;
  if (meant) {
    return {
      cause: meant,
      severity: "warning",
      message: `${ignores}: it does not forgive this spelling of ${meant}.`,
      fix: `Spell it "${meant}".`,
      edits: [{ action: "replace", line: line.number, text: fieldText(meant, line.value) }],
    };
  }
  return {
    message: `${ignores}, as it is not a field that Google knows.`,
    fix: 'Write it as "Field: value", or start it with # if it is a comment.',
  };
}

export const ignoredLine: LintRule = {
  id: "ignored-line",
  severity: "note",
  explanation:
    "Google acts on User-agent, Allow, Disallow and Sitemap only. The note says who reads the line instead. It is a warning where the field is a misspelling that Google does not forgive.",
  bad: "User-agent: *\nCrawl-delay: 10\nDisallow: /cart/\n",
  good: "User-agent: *\nDisallow: /cart/\n",
  *check({ file }) {
    for (const line of file.lines) {
      if (line.kind === "unknown" || line.kind === "unreadable") yield { line: line.number, ...issueFor(line) };
    }
  },
};
