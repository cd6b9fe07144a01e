// Tells a body that asks for a login, a subscription or consent in place of the content.

import { ARTICLE, LONGEST_NOTICE, textOf } from "./body.ts";
import { asksForEntry } from "./notices.ts";

const ACCEPT_BUTTON = /<button[^<>]{0,300}>[^<]{0,30}(?:accept|agree|allow|akzept|zustimm|acept|aceit|accett)/i;

const LOGIN_LINK = /href=["']?[^"'\s<>?]{0,200}\/(?:wp-login\.php|log-?in|sign-?in)\/?[?"'\s>]/;

export function isGate(body: string): boolean {
  const text = textOf(body);
  return text.length < LONGEST_NOTICE && asksForEntry(text);
}

/** A banner lies beside a body, and a wall takes its place. */
export function isCookieWall(body: string): boolean {
  const text = ACCEPT_BUTTON.test(body) ? textOf(body) : "";
  return text.length < ARTICLE && /cookie/i.test(text);
}

/** A form in the header or a sidebar is the template's. */
export function hasPasswordForm(html: string): boolean {
  const field = html.search(/<input\s[^<>]{0,300}type=["']?password/);
  const heading = html.indexOf("<h1");
  const between = html.slice(Math.max(heading, 0), field);
  return field > heading && !/<(?:aside|footer|dialog|template|script)\b|<\/(?:main|article)>/.test(between);
}

export function linksToLogin(body: string): boolean {
  return LOGIN_LINK.test(body);
}
