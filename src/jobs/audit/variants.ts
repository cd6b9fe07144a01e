// http and https, www and bare: each has a robots.txt of its own.

import type { Finding } from "../../core/finding.ts";
import { isAddress, isLocalhost } from "../../core/site.ts";
import { list } from "../../core/text.ts";
import { diffCompiled } from "../../proof/diff.ts";
import { isKnown } from "../robots-source.ts";
import type { SiteRules } from "../site-rules.ts";

export interface Variant {
  origin: string;
  status: number | null;
  /** `absent`: no answer at all, which is no fault. */
  state: "same" | "different" | "no-file" | "error" | "absent";
}

/** None for an IP address, localhost or an explicit port. */
export function variantsOf({ hostname, port, origin }: URL): string[] {
  if (port || isAddress(hostname) || isLocalhost(hostname) || !hostname.includes(".")) return [];
  const hosts = [hostname, hostname.startsWith("www.") ? hostname.slice(4) : `www.${hostname}`];
  return hosts.flatMap((host) => [`https://${host}`, `http://${host}`]).filter((each) => each !== origin);
}

const FIX = "Redirect every URL of that variant, robots.txt included, to the main site.";

export function compareVariant(main: SiteRules, other: SiteRules): { variant: Variant; finding?: Finding } {
  const { status, name, failure, state: answer } = other.source;
  const variant = (state: Variant["state"]): Variant => ({ origin: other.source.origin ?? name, status, state });
  const finding = (id: string, severity: Finding["severity"], message: string): Finding => ({
    id,
    severity,
    line: null,
    message,
    fix: FIX,
  });
  if (failure) return { variant: variant("absent") };
  if (answer === "unreachable") {
    return {
      variant: variant("error"),
      finding: finding(
        "variant-fails",
        "warning",
        `${name} answers ${status}, so Google does not crawl that variant or see its redirects.`,
      ),
    };
  }
  if (!isKnown(main.source)) return { variant: variant(answer === "none" ? "no-file" : "different") };
  const {
    equivalent,
    changes: [change],
  } = diffCompiled(main.robots, other.robots);
  if (equivalent) return { variant: variant("same") };
  if (answer === "none") {
    return {
      variant: variant("no-file"),
      finding: finding("variant-no-file", "note", `${name} answers ${status}, so nothing is blocked on that variant.`),
    };
  }
  const evidence = change
    ? `${change.example} is ${change.becomes} there for ${list(change.crawlers, 1)}, and not on the main site`
    : "the two could not be proved alike";
  return {
    variant: variant("different"),
    finding: finding("variant-differs", "warning", `${name} differs from the main file: ${evidence}.`),
  };
}
