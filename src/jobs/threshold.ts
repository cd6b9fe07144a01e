// The `failOn` and `ignore` options, shared by every job that has findings.

import * as z from "zod/mini";
import { CanicrawlError } from "../core/errors.ts";
import type { Finding } from "../core/finding.ts";
import { nearest } from "../core/nearest.ts";
import { quote } from "../core/text.ts";
import { texts } from "./input.ts";
import { severity } from "./options.ts";

export interface FilteredFindings<F extends Finding> {
  findings: F[];
  /** How many findings were left out because the user ignores their ids. */
  ignored: number;
}

const failOn = z._default(severity, "error");

function knownIds(typed: string[], known: readonly string[]): Set<string> {
  const ids = typed.flatMap((each) => each.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown === undefined) return new Set(ids);
  const meant = nearest(unknown, known, 3);
  throw new CanicrawlError(
    "invalid-input",
    `${quote(unknown)} is not the id of a finding of this check.${meant ? ` Did you mean ${meant}?` : ""}`,
  );
}

/** The input fields `failOn` and `ignore`. */
export function threshold(rules: readonly { id: string }[]): {
  failOn: typeof failOn;
  ignore: z.ZodMiniPipe<z.ZodMiniDefault<typeof texts>, z.ZodMiniTransform<Set<string>, string[]>>;
} {
  const ids = rules.map(({ id }) => id);
  return {
    failOn,
    ignore: z.pipe(
      z._default(texts, []),
      z.transform((typed) => knownIds(typed, ids)),
    ),
  };
}

export function withoutIgnored<F extends Finding>(all: readonly F[], ignore: ReadonlySet<string>): FilteredFindings<F> {
  const findings = all.filter(({ id }) => !ignore.has(id));
  return { findings, ignored: all.length - findings.length };
}
