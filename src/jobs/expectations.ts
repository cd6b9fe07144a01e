// Reads canicrawl.yaml. Anything doubtful is an error: a check of nothing must not pass.

import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from "yaml";
import { z } from "zod";
import { CanicrawlError, messageOf } from "../core/errors.ts";
import { nearest } from "../core/nearest.ts";
import { quote } from "../core/text.ts";
import { toTarget, type UrlParts } from "../core/url.ts";

const FORMAT_VERSION = 1;
const KEYS = ["version", "robots", "expect", "crawlers", "allowed", "blocked"];

function listOf<T extends z.ZodType>(item: T, name: string): z.ZodArray<T> {
  const error = (issue: { input?: unknown }): string =>
    issue.input === undefined ? `${name} is missing` : `${name} must be a list, as in [a, b]`;
  return z.array(item, { error }).min(1, `${name} is empty, so it would check nothing`);
}

const entry = z
  .string("an entry must be text, such as /cart")
  .regex(/^(?:\/|https?:\/\/)/, "an entry must start with / or be a full URL")
  .regex(/^\S*$/, "an entry holds a space: put a comma between entries, and write a space in a URL as %20");

const configSchema = z
  .strictObject(
    {
      version: z.literal(FORMAT_VERSION, `this release reads version ${FORMAT_VERSION} only`).optional(),
      robots: z
        .string("robots must be a file or a site")
        .min(1, "robots is empty")
        .optional()
        .describe("A file, relative to this one, or a site."),
      expect: listOf(
        z
          .strictObject(
            {
              crawlers: listOf(
                z.string("a crawler must be a name").min(1, "a crawler's name is empty"),
                "crawlers",
              ).describe('Names, purposes such as search, ai, all, or "*".'),
              allowed: listOf(entry, "allowed")
                .optional()
                .describe("Exact URLs or, with *, every URL that the entry covers."),
              blocked: listOf(entry, "blocked")
                .optional()
                .describe("Exact URLs or, with *, every URL that the entry covers."),
            },
            "an expectation needs crawlers, and allowed or blocked",
          )
          .refine(({ allowed, blocked }) => allowed ?? blocked, "this expectation has neither allowed nor blocked")
          .meta({ anyOf: [{ required: ["allowed"] }, { required: ["blocked"] }] }),
        "expect",
      ),
    },
    "the file needs an expect list",
  )
  .meta({ title: "canicrawl.yaml" });

export function configJsonSchema(): object {
  return z.toJSONSchema(configSchema, { target: "draft-7" });
}

export interface Expectation {
  crawlers: string[];
  expected: "allowed" | "blocked";
  /** The entry as written, and its line in the YAML file. */
  entry: string;
  line: number;
  target: UrlParts;
}

export interface Config {
  name: string;
  robots: string | undefined;
  expectations: Expectation[];
}

export function configError(name: string, line: number, message: string): CanicrawlError {
  return new CanicrawlError("invalid-input", `${name}, line ${line}: ${message}.`);
}

/** The source offset of the deepest existing node on `path`, or of `key` in that node. */
function offsetOf(document: Document, path: readonly PropertyKey[], key?: string): number {
  for (let depth = path.length; depth >= 0; depth--) {
    const node = document.getIn(path.slice(0, depth), true);
    const keyNode = isMap(node)
      ? node.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === key)?.key
      : undefined;
    const found = keyNode ?? node;
    if (isNode(found) && found.range) return found.range[0];
  }
  return 0;
}

export function readConfig(name: string, written: string): Config {
  // No URL holds a no-break space, so one pasted from a web page is read as a space.
  const text = written.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ");
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const starHint = (line: number): string =>
    /(?:^|[\s,[])\*/.test(text.split("\n")[line - 1] ?? "") ? '. A value that starts with * needs quotes: "*"' : "";

  const [syntax] = document.errors;
  if (syntax?.code === "MULTIPLE_DOCS")
    throw configError(name, lineAt(syntax.pos[0]), "a second document starts here; remove the ---");
  if (syntax) throw configError(name, lineAt(syntax.pos[0]), syntax.message + starHint(lineAt(syntax.pos[0])));
  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    const line = lineAt(Math.max(0, text.search(/(?<=^|[\s,[])\*/m)));
    throw configError(name, line, messageOf(error) + starHint(line));
  }

  const parsed = configSchema.safeParse(data);
  if (!parsed.success) {
    const { issues } = parsed.error;
    const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
    const key = issue?.code === "unrecognized_keys" ? issue.keys[0] : undefined;
    const meant = key && nearest(key, KEYS, 2);
    const message = key
      ? `unknown key ${quote(key)}${meant && meant !== key ? ` (did you mean ${meant}?)` : ""}`
      : (issue?.message ?? "");
    throw configError(name, lineAt(offsetOf(document, issue?.path ?? [], key)), message);
  }

  const expectations = parsed.data.expect.flatMap((group, index) =>
    (["allowed", "blocked"] as const).flatMap((expected) =>
      (group[expected] ?? []).map((written, at): Expectation => {
        const line = lineAt(offsetOf(document, ["expect", index, expected, at]));
        const target = toTarget(written);
        if (!target) throw configError(name, line, `${quote(written)} is not a valid URL`);
        return { crawlers: group.crawlers, expected, entry: written, line, target };
      }),
    ),
  );
  return { name, robots: parsed.data.robots, expectations };
}
