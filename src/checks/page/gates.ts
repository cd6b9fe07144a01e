// Detects a redirect to a question on cookies or age. A crawler sends no cookies, so it never gets past one.

import { clip } from "../../core/text.ts";
import { hrefOf } from "../../core/url.ts";
import { isPermanent } from "../../page/redirect.ts";
import { rulesAbout } from "../rule.ts";
import { LOGIN_URL } from "./content.ts";
import type { PageResult } from "./judge.ts";
import type { Visit } from "./visit.ts";

const GATE_PATH =
  /\/(?:(?:cookies?|gdpr|privacy)[-_]?(?:consent|wall|gate|check)|consent|age[-_]?(?:gate|check|verif\w+)|(?:verify|confirm)[-_]?age|captcha|splash)(?:\.\w+|\/)?$/i;

export function isSentToGate({ findings }: Pick<PageResult, "findings">): boolean {
  return findings.some(({ id }) => id === "redirect-to-gate");
}

export const GATE_RULES = [
  rulesAbout<Visit>()({
    id: "redirect-to-gate",
    severity: "warning",
    uncertain: true,
    explanation:
      "A page redirects to one that, by its URL or its text, only asks for consent, an age or a subscription. A crawler never gets past that.",
    fix: "Serve the page at its own URL to every visitor, and ask the question in a layer over it.",
    bad: { "/": { status: 302, headers: { location: "/consent" } }, "/consent": {} },
    good: { "/": {} },
    check({ steps: [first], last }) {
      if (first.kind !== "redirect" || GATE_PATH.test(first.url.pathname)) return null;
      const { pathname } = last.url;
      const asks = last.kind === "page" && last.page.document?.missingBody === "gate" && !LOGIN_URL.test(pathname);
      // A gated page that has only moved has a finding of its own.
      const isGate = GATE_PATH.test(pathname) || (asks && !isPermanent(first.redirect));
      const gate = hrefOf(last.url).replace(/\?.*/, "");
      return isGate && { cause: gate, message: `It redirects to ${clip(gate)}, which is all that a crawler gets.` };
    },
  }),
] as const;
