// Google takes an ISO 639-1 language, an optional script and an optional ISO 3166-1 region, or x-default.

import { ensure } from "./collections.ts";
import { capitalise } from "./text.ts";

/** Codes that the runtime can name, but that are not countries in ISO 3166-1. */
const NOT_COUNTRIES = new Set(["UK", "EU", "UN", "EZ", "QO", "XA", "XB", "ZZ"]);

const names = new Map<string, Intl.DisplayNames>();

function isNamed(type: "language" | "script" | "region", code: string): boolean {
  return ensure(names, type, () => new Intl.DisplayNames("en", { type, fallback: "none" })).of(code) !== undefined;
}

const problems = new Map<string, string | null>();

function findProblem(value: string): string | null {
  const [, language, script, region] = /^([a-z]{2})(?:-([a-z]{4}))?(?:-([a-z]{2}))?$/.exec(value) ?? [];
  if (!language) return "it is not of the form en, en-GB or zh-Hant";
  if (!isNamed("language", language)) return `${language} is not a language code`;
  if (script && !isNamed("script", capitalise(script))) return `${script} is not a script code`;
  const country = region?.toUpperCase();
  if (!country || (!NOT_COUNTRIES.has(country) && isNamed("region", country))) return null;
  return `${country} is not a country code${country === "UK" ? "; the United Kingdom is GB" : ""}`;
}

/** Why Google cannot use an hreflang value, or null if it can. */
export function hreflangProblem(written: string): string | null {
  const value = written.trim().toLowerCase();
  if (value === "x-default") return null;
  // A sitemap repeats a few codes a great many times.
  if (problems.size > 1000) problems.clear();
  return ensure(problems, value, () => findProblem(value));
}
