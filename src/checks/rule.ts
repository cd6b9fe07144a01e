import type { Severity } from "../core/finding.ts";
import { clip } from "../core/text.ts";
import type { FailedFacts } from "../page/facts.ts";
import type { Decider } from "../robots/robots.ts";

/** One occurrence of a rule's mistake. */
export interface Problem {
  message: string;
  line?: number | null;
  /** The message of the finding that it starts, where that is about all its occurrences. */
  heading?: string;
  /** The URL that it is about, where that is not the page or the entry itself. */
  url?: string;
  /** The file that `line` is in, where that is not `url`. */
  file?: string;
  /** The page whose clicks are at stake, where that is not `url`. */
  about?: string;
  /** These three replace the rule's own. */
  severity?: Severity;
  fix?: string;
  uncertain?: true;
  /** Problems of one rule fold into one finding only if they have the same cause. */
  cause?: string;
  /** The line of robots.txt behind it. */
  blockedBy?: Decider;
}

export type Problems = Problem | Iterable<Problem> | false | null | undefined;

/** A response of a small site, for an example. What it leaves out is as a sound page has it. */
export interface ExampleResponse {
  status?: number;
  headers?: Record<string, string>;
  /** Added to the head and the body of a sound page. */
  head?: string;
  body?: string;
  /** The whole body instead. */
  text?: string;
  /** How many times the text is repeated. */
  times?: number;
  /** Or these bytes, one a character. */
  bytes?: string;
  /** The answer to that name instead. */
  forGooglebot?: ExampleResponse;
}

/** Responses by path on https://example.com, or by full URL. A string is a whole body. Other paths are 404, or as `/*`. */
export type Example = Record<string, string | ExampleResponse>;

export interface RuleDescription<Id extends string = string> {
  id: Id;
  severity: Severity;
  /** For the reference page, as are the two examples, which also run as tests. */
  explanation: string;
  fix?: string;
  /** The verdict may be otherwise. */
  uncertain?: true;
  bad: Example;
  good: Example;
  /** What the examples need that is not a response. */
  given?: { crawler?: string; as?: "file" | "file with no URL"; render?: true };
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

/** Pages and sitemaps each have this rule. */
export const ROBOTS_FORBIDDEN = {
  id: "robots-forbidden",
  severity: "warning",
  explanation:
    "robots.txt answers 401 or 403. Google takes that as no rules, but it may be a firewall that turns away only this tester.",
  fix: "Let this tester fetch robots.txt, or give it the file.",
} as const;
