import type { Severity } from "../core/finding.ts";
import { clip } from "../core/text.ts";
import type { FailedFacts } from "../page/facts.ts";
import { foreignFormat } from "../robots/foreign.ts";
import type { Decider } from "../robots/robots.ts";
import type { SiteRules } from "../site/rules.ts";

/** One occurrence of a rule's mistake. */
export interface Problem {
  message: string;
  line?: number | null;
  /** A message for the whole finding, covering all its occurrences. The first problem's is used. */
  heading?: string;
  /** The URL that it is about, where that is not the page or the entry itself. */
  url?: string;
  /** The file that `line` is in, where that is not `url`. */
  file?: string;
  /** The page whose clicks count towards this finding, where that is not `url`. For a host's rule, as in `RuleProblem`. */
  about?: string;
  /** These three override the rule's defaults. */
  severity?: Severity;
  fix?: string;
  uncertain?: boolean;
  /** Problems of one rule fold into one finding only if they have the same cause. */
  cause?: string;
  /** The robots.txt line that causes the problem. */
  blockedBy?: Decider;
}

export type Problems = Problem | Iterable<Problem> | false | null | undefined;

/** One response of a rule's example site. Omitted fields default to those of a valid page. */
export interface ExampleResponse {
  status?: number;
  headers?: Record<string, string>;
  /** Added to the head and the body of the default page. */
  head?: string;
  body?: string;
  /** Replaces the whole response body. */
  text?: string;
  /** How many times the text is repeated. */
  times?: number;
  /** The response body as a byte string, instead of `text`. */
  bytes?: string;
  /** A different response for requests with Googlebot's User-Agent. */
  forGooglebot?: ExampleResponse;
}

/** Responses by path on https://example.com, or by full URL. A string is a whole body. Others get `/*`, or a 404. */
export type Example = Record<string, string | ExampleResponse>;

export interface RuleDescription<Id extends string = string> {
  id: Id;
  severity: Severity;
  /** For the reference page, as are the two examples, which also run as tests. */
  explanation: string;
  fix?: string;
  /** The finding puts the verdict in doubt. */
  uncertain?: true;
  bad: Example;
  good: Example;
  /** Options that the examples must be run with. */
  given?: { crawler?: string; as?: "file" | "file with no URL" | "folder"; render?: true; path?: string };
}

/** A pure function from facts to problems, with what users are told about it. */
export interface CheckRule<Id extends string, Subject> extends RuleDescription<Id> {
  check(subject: Subject): Problems;
}

/** Defines rules about one kind of subject, and keeps each id as a type. */
export function rulesAbout<Subject>(): <const Id extends string>(
  rule: CheckRule<Id, Subject>,
) => CheckRule<Id, Subject> {
  return (rule) => rule;
}

export const UNDOCUMENTED = "The outcome at Google is uncertain.";

/** For a page or a sitemap that we chose not to ask for. Its `cause` is the failure's code. */
export function notAskedProblem(url: string, { code, cause }: Pick<FailedFacts, "code" | "cause">): Problem {
  const fix =
    code === "disallowed" ? "Let canicrawl in, if the site is yours." : "Use the command, which has no such limit.";
  return { cause: code, fix, message: `${clip(url)} was not checked: ${cause}.` };
}

/** Shared by the page rules and the sitemap rules. */
export const ROBOTS_FORBIDDEN = {
  id: "robots-forbidden",
  severity: "warning",
  explanation:
    "robots.txt is refused, as with 401 or 403, or its redirects lead to no file, as to a login page. Google takes that as no rules, but it may be a firewall that turns away only this tester.",
  fix: "Let this tester fetch robots.txt, or give it the file.",
} as const;

export const ROBOTS_UNREADABLE = {
  id: "robots-unreadable",
  severity: "note",
  explanation: "What is served as robots.txt is HTML or some other format, often a login page or the home page.",
  fix: "Serve a plain text file at /robots.txt.",
} as const;

export function unreadableProblem({ source, robots }: SiteRules): Problem | undefined {
  const format = foreignFormat(robots.file);
  if (!format) return undefined;
  const message = `${source.name} is ${format}, not a plain robots.txt. ${source.meaning ?? "Google takes from it only what looks like rules."}`;
  return { cause: source.name, message };
}
