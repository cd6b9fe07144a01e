// Finds rules that a host accepts, but that are written so that they cannot do what is meant.

import type { RulePlace } from "../core/hosts.ts";
import { clip } from "../core/text.ts";
import { dropped, type HostRule, isRedirectStatus, type RuleProblem } from "./host.ts";

/** What rules bring along from Apache, nginx or Vercel. At the top, `/.*` may be meant for dotfiles. */
const FOREIGN_SYNTAX = /(?<=.\/)\.\*|\.\+|\*\*|\([^()*|+\\]*[*|+\\][^()]*\)|\\[.dw]|\[\^|\[[0aA]-[9zZ]|\$$/;

/** For a path in a _redirects file or in netlify.toml. `more` is further syntax that this host lacks. */
export function foreignSyntax({ file, line }: RulePlace, path: string, more?: RegExp): RuleProblem[] {
  const found = FOREIGN_SYNTAX.exec(path) ?? more?.exec(path);
  if (!found) return [];
  const message = `In ${clip(path)}, ${clip(found[0])} does not match what it would on a server, since this host has no regular expressions or globs.`;
  const fix = "Use :name for one segment, and a final * for the rest, which is :splat in the target.";
  return [{ cause: "literal-star", rule: { file, line }, message, fix }];
}

const UNMATCHED: [RegExp, string][] = [
  [/^\w(?!.*:\/\/)/, "lacks the first slash"],
  [/^[^([]*#/, "has a fragment, which is never sent to a server"],
  [/^[^([]*\\\?/, 'has a query, which belongs in "has"'],
];

const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

export function neverWorking({ file, line, from = "", written, status }: HostRule): RuleProblem | undefined {
  const [, why] = UNMATCHED.find(([pattern]) => pattern.test(written?.from ?? from)) ?? [];
  if (why) return dropped({ file, line }, "The host", `its path matches no request, since it ${why}`);
  if (!isRedirectStatus(status) || REDIRECT_STATUSES.includes(status)) return undefined;
  const message = `The status ${status} is no redirect that a crawler follows.`;
  return { cause: "dropped", rule: { file, line }, message, fix: "Write 301." };
}
