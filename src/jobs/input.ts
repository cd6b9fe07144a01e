// The parts that jobs' inputs are made of.

import * as z from "zod/mini";
import { CanicrawlError } from "../core/errors.ts";
import { isRate, RATE_RULE } from "../core/fetcher.ts";
import { typedUrl } from "../core/site.ts";
import type { Chunks } from "../core/streams.ts";
import { figure, quote } from "../core/text.ts";
import type { Crawler } from "../crawlers/crawler.ts";
import { selectCrawlers } from "../crawlers/select.ts";
import type { InputFolder } from "../site/folder.ts";
import type { RobotsFacts } from "../site/robots-facts.ts";

/** A file that a front end can read. */
export interface InputFile {
  name: string;
  open(): Chunks;
  /** Set where the text was pasted, so that a charset named in it no longer applies. */
  charset?: string;
  /** The files beside it, for its scripts. */
  folder?(): InputFolder;
}

const LONGEST_NAME = 2048;

export const text = z.string("must be a string");
export const texts = z.array(text, "must be an array of strings");
export const flag = z._default(z.boolean("must be true or false"), false);
export const url = z.pipe(text, z.transform(typedUrl));
export const origin = z.optional(
  z.pipe(
    text,
    z.transform((typed) => typedUrl(typed).origin),
  ),
);

export const rate = z.optional(z.custom<number>(isRate, RATE_RULE));

export function wholeNumber(most: number): z.ZodMiniType<number, number> {
  return z.custom<number>(
    (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= most,
    `must be a whole number from 0 to ${figure(most)}`,
  );
}

export function callback<Fn>(): z.ZodMiniType<Fn, Fn> {
  return z.custom<Fn>((value) => typeof value === "function");
}

export function isInputFile(value: unknown): value is InputFile {
  return typeof (value as InputFile | undefined)?.open === "function";
}

export const file = z.custom<InputFile>(isInputFile);

export const streams = z.array(
  z.custom<Chunks>((value) => Symbol.asyncIterator in Object(value), "must be a stream"),
  "must be an array of streams",
);

/** A file, or the address of something to fetch. */
export const source = z.union([text, file], "must be a string");

/** Or a robots.txt that was read before. */
export const robotsSource = z.union([
  source,
  z.custom<RobotsFacts>((value) => typeof value === "object" && value !== null && "kind" in value),
]);

export const listSource = z.object({ source, column: z.optional(text), sheet: z.optional(text) });

function onlyCrawler(who: string): Crawler {
  const [crawler, other] = selectCrawlers([who]);
  if (crawler && !other) return crawler;
  throw new CanicrawlError(
    "invalid-input",
    `This check answers for one crawler, and ${quote(who)} stands for several.`,
  );
}

export const oneCrawler = z.pipe(
  z._default(text.check(z.maxLength(LONGEST_NAME, "is too long")), "Googlebot"),
  z.transform(onlyCrawler),
);
