import type { Problem } from "../../checks/rule.ts";
import type { JudgedPage } from "../../checks/site/graph.ts";
import { clip } from "../../core/text.ts";
import { pathOf } from "../../core/url.ts";
import { areOneServer, rule } from "./release.ts";

export const googlebotRefused = rule({
  id: "differs-by-user-agent",
  severity: "error",
  explanation:
    "The server now refuses a request under Googlebot's name or answers it with a noindex, and did not before. Where the two sides are different servers it is a warning.",
  fix: "Look for a new rule on the User-Agent in the firewall, the CDN or the application. The access log shows what the real crawler gets.",
  good: { "/": {} },
  bad: { "/": { forGooglebot: { status: 403 } } },
  check(release) {
    const { before, after } = release;
    const isNew = (was: JudgedPage["refusals"], is: JudgedPage["refusals"]): boolean =>
      was?.Googlebot === false && is?.Googlebot === true;
    const problemAt = (where: string, url?: string): Problem => ({
      url,
      severity: areOneServer(release) ? "error" : "warning",
      message: `The server now refuses Googlebot's name or sends it a noindex${where}, and did not before. A firewall that verifies crawlers' addresses can look the same, since it lets in the real one.`,
    });
    if (isNew(before.refusals, after.refusals)) return problemAt("");
    const pages = [...after.sectionSamples].flatMap(([section, { refusals, page }]) =>
      isNew(before.sectionSamples.get(section)?.refusals, refusals) ? page : [],
    );
    const given = before.filesByName.flatMap(({ url, refusal }) => (refusal === null ? pathOf(url) : []));
    const files = after.filesByName.filter(({ url, refusal }) => refusal !== null && given.includes(pathOf(url)));
    return [...files, ...pages].map(({ url }) => problemAt(` at ${clip(url)}`, url));
  },
});
