// Asks for one stylesheet or script, and tells whether a crawler could use what it gets.

import type { AskedResource, ResourceAnswer } from "../checks/page/visit.ts";
import type { SiteResource } from "../checks/site/graph.ts";
import { headerOf, isSuccess, isTurnedAway, locationOf } from "../core/fetcher.ts";
import { PAGE_LIMITS } from "../core/limits.ts";
import { clip, quote } from "../core/text.ts";
import { httpUrl, urlOf } from "../core/url.ts";
import type { AnsweredFacts, PageFacts } from "../page/facts.ts";
import { mediaTypeOf } from "../page/media-type.ts";
import type { Verdict } from "../robots/robots.ts";
import { followRedirects } from "../site/redirects.ts";
import type { Site } from "../site/site.ts";
import { isForbidden } from "../site/source.ts";
import { AS_RESOURCE } from "./step.ts";

type Wanted = Pick<SiteResource, "url" | "kind" | "isModule">;

interface Asker {
  factsAt(url: URL, isFirst: boolean): Promise<PageFacts>;
  /** A redirect to any other URL is not followed. */
  isOwn(url: URL): boolean;
  verdictOn(url: URL): Verdict | undefined;
}

/** By HTML's rules for a stylesheet and a module, and by Fetch's for a script that is sent with nosniff. */
function refusedTypeOf(facts: AnsweredFacts, { kind, isModule }: Wanted): string | undefined {
  const type = mediaTypeOf(facts);
  // A folder's types are only guessed from the files' names, unless a rule sets them.
  if (!type || (facts.byHost && !facts.byHost.headerRules?.["content-type"])) return undefined;
  const isStrict = isModule || /nosniff/i.test(headerOf(facts, "x-content-type-options") ?? "");
  const isRefused = kind === "stylesheet" ? type !== "text/css" : isStrict && !/(?:java|ecma|j|live)script/.test(type);
  return isRefused ? type : undefined;
}

function answerOf(facts: PageFacts, used: Wanted, url: URL): ResourceAnswer | undefined {
  if (facts.kind === "failed" && facts.code !== "disallowed")
    return { failure: "gives no answer", unseen: facts.code === "unreachable" ? "refused" : "limited" };
  if (facts.kind !== "answered" || locationOf(facts) !== undefined) return undefined;
  const { status, served, looksLikeHtml, effect, imports, byHost } = facts;
  const rule = byHost?.rule;
  const unseen = isForbidden(facts) ? "refused" : isTurnedAway(status) ? "limited" : undefined;
  if (status >= 400) return { failure: `answers ${status}`, unseen, rule };
  // Some scripts are sent as text/html, but have no title.
  if (served?.titles.length || looksLikeHtml) return { failure: "is answered with a web page", rule };
  const type = isSuccess(status) && refusedTypeOf(facts, used);
  if (type)
    return {
      failure: `is sent as ${quote(type)}, which a browser refuses`,
      rule: rule ?? byHost?.headerRules?.["content-type"],
    };
  return { effect, imports: imports?.flatMap((href) => httpUrl(href, url)?.href ?? []) };
}

function locationIn({ url, facts }: { url: URL; facts: PageFacts }): URL | null {
  const location = facts.kind === "answered" ? locationOf(facts) : undefined;
  return location === undefined ? null : httpUrl(location, url);
}

export async function resourceAnswer(
  wanted: Wanted,
  { factsAt, isOwn, verdictOn }: Asker,
): Promise<ResourceAnswer | undefined> {
  const blockOf = (url: URL): string | undefined => {
    const verdict = isOwn(url) && verdictOn(url);
    if (!verdict || verdict.allowed) return undefined;
    return `is blocked by ${verdict.line ? `line ${verdict.line} of ` : ""}robots.txt`;
  };
  const blocked = blockOf(urlOf(wanted.url));
  if (blocked) return { failure: blocked };
  const { steps, last, end } = await followRedirects(urlOf(wanted.url), {
    limit: PAGE_LIMITS.redirects,
    ask: async (url, isFirst) => ({ url, facts: await factsAt(url, isFirst) }),
    targetOf: (step) => {
      const next = locationIn(step);
      return next && isOwn(next) && !blockOf(next) ? next : null;
    },
  });
  const [next, [{ facts }]] = [locationIn(last), steps];
  const block = next && blockOf(next);
  const failure =
    end === "arrived" ? block && `redirects to ${clip(next.href)}, which ${block}` : "redirects without end";
  const answer = failure ? { failure } : answerOf(last.facts, wanted, last.url);
  const redirectedBy = steps.length > 1 && facts.kind === "answered" && facts.byHost?.rule;
  return answer && redirectedBy ? { ...answer, rule: redirectedBy } : answer;
}

/** Sets `failsAlone`. A firewall that has begun to refuse us refuses the page too, and so does a server that is down. */
export async function withRefusalsChecked<T extends AskedResource>(
  site: Site,
  asked: T[],
  pageOf: (resource: T) => URL,
): Promise<T[]> {
  const isRefused = ({ answer }: T): boolean => answer?.unseen === "refused";
  const refused = asked.find(isRefused);
  const page = refused && (await site.pageAgain(pageOf(refused), AS_RESOURCE));
  const failsAlone = page?.kind === "answered" && isSuccess(page.status);
  return asked.map((each) => (isRefused(each) ? { ...each, answer: { ...each.answer, failsAlone } } : each));
}
