import { groupBy } from "../core/collections.ts";
import type { Outcome } from "../core/outcome.ts";
import { clip, count, figure, list } from "../core/text.ts";
import type { Failure, Verification } from "../jobs/verify.ts";
import { NOT_PROVED } from "../proof/budget.ts";
import { type Block, bullets, outcomeBlocks } from "./blocks.ts";
import type { Annotation } from "./github.ts";
import type { Presentation } from "./presentation.ts";
import { crawlerLabel, deciderText } from "./verdict.ts";

/** Crawlers that fail alike share a sentence. */
function sentences({ failures }: Verification): { failure: Failure; text: string }[] {
  return [
    ...groupBy(
      failures,
      ({ entryLine, entry, expected, url, line }) => `${entryLine} ${entry} ${expected} ${url} ${line}`,
    ).values(),
  ].map((same) => {
    const [failure] = same;
    const who = list(
      same.map(({ crawler }) => crawlerLabel({ name: crawler })),
      2,
    );
    const subject = failure.entry.includes("*") ? clip(failure.url, 300) : "it";
    const outcome =
      failure.line === null
        ? "no rule blocks"
        : `${deciderText(failure)} ${failure.expected === "blocked" ? "allows" : "blocks"}`;
    return {
      failure,
      text: `${clip(failure.entry)} should be ${failure.expected} for ${who}, but ${outcome} ${subject}`,
    };
  });
}

function verifyBlocks(result: Verification & Outcome): Block[] {
  const { config: configName } = result;
  const broken = new Set(result.failures.map(({ entryLine, entry, expected }) => `${entryLine} ${entry} ${expected}`))
    .size;
  const total = count(result.entries, "expectation");
  const text =
    broken > 0
      ? `Failed: ${figure(broken)} of ${total}`
      : result.passed
        ? `Proved: ${total}`
        : `Proved: ${figure(result.proved)} of ${total}`;
  return [
    ...outcomeBlocks(result, `${text} in ${configName}`),
    ...bullets(sentences(result).map(({ failure, text }) => `Line ${failure.entryLine}: ${text}`)),
  ];
}

/** A failure is annotated on the rule that causes it or, if that is not in a local file, on its expectation. */
function verifyAnnotations(result: Verification): Annotation[] {
  const { config: configName } = result;
  const robotsFile = result.isLocal && result.robots;
  const unproved: Annotation[] =
    result.passed === null
      ? [{ severity: "error", file: configName, line: null, title: "Not proved", message: NOT_PROVED }]
      : [];
  return unproved.concat(
    sentences(result).map(({ failure, text }) => ({
      severity: "error",
      ...(robotsFile && failure.line
        ? { file: robotsFile, line: failure.line }
        : { file: configName, line: failure.entryLine }),
      title: `Expected ${failure.expected}`,
      message: text,
    })),
  );
}

export const VERIFY: Presentation<Verification> = { blocks: verifyBlocks, annotations: verifyAnnotations };
