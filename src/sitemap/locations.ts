import { SITEMAP_LIMITS } from "../core/limits.ts";
import { hasScheme } from "../core/site.ts";
import { clip, figure, quote } from "../core/text.ts";
import { type Target, toTarget } from "../core/url.ts";
import type { Entry } from "./entry.ts";
import type { FindingLog } from "./log.ts";

export interface Location extends Target {
  origin: string;
}

/** What a sitemap may list: URLs on `origin`, and under `folder` unless the site's robots.txt names the sitemap. */
export interface Scope {
  origin: string;
  folder: string;
}

/** An entry's URL, or null where it is none. Faults go to the log. */
export function locate({ loc, line }: Entry, log: FindingLog): Location | null {
  const target = /^https?:\/\/[^/]/i.test(loc) ? toTarget(loc) : null;
  if (!target?.origin) {
    if (hasScheme(loc) || /\s/.test(loc)) log.add("invalid-url", line, `${quote(loc)} is not an http(s) URL.`);
    else log.add("relative-url", line, `${quote(loc)} is not a full URL.`);
    return null;
  }
  if (loc.length > SITEMAP_LIMITS.locLength) {
    log.add("invalid-url", line, `${quote(loc)} is over ${figure(SITEMAP_LIMITS.locLength)} characters.`, "length");
  } else if (/[\s<>"\ufffd]/.test(loc)) {
    log.add(
      "invalid-url",
      line,
      `${quote(loc)} holds a space or another character that must be escaped.`,
      "characters",
    );
  }
  return target as Location;
}

export function checkScope({ origin, path }: Location, line: number, scope: Scope, log: FindingLog): void {
  if (origin !== scope.origin) {
    log.add(
      "out-of-scope",
      line,
      `${clip(origin + path)} is not on ${scope.origin}. Scheme, host, www and port must all match.`,
      "origin",
    );
  } else if (!path.startsWith(scope.folder)) {
    log.add(
      "out-of-scope",
      line,
      `${clip(origin + path)} is outside the sitemap's folder, ${clip(scope.folder)}`,
      "folder",
    );
  }
}
