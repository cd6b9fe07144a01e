// Pages with scripts.

import { findBrowsers } from "../../src/render/find.ts";
import { canicrawlJson } from "./command.js";
import { html, NOINDEX } from "./site.js";

/** In CI a missing browser fails the tests, and elsewhere it skips them. */
export const HAS_BROWSER = findBrowsers().length > 0 || Boolean(process.env.CI);

export const ADD_NOINDEX = `document.head.insertAdjacentHTML("beforeend", '${NOINDEX}')`;

export function script(body, headers = {}) {
  return { headers: { "content-type": "text/javascript", ...headers }, body };
}

/** A sound page that also runs `code`. */
export function scripted(code, head = "") {
  return html(head, `<script>${code}</script>`);
}

/** A page with nothing in it but `body`. */
export function shell(body = '<div id="app"></div><script src="/app.js"></script>') {
  return {
    headers: { "content-type": "text/html" },
    body: `<!doctype html><html lang="en"><title>App</title><meta name="description" content="An app"><meta name="viewport" content="width=device-width"><body>${body}`,
  };
}

/** The first result of `page`. */
export async function checkPage(args, options) {
  return (await canicrawlJson(["page", ...args], options)).results[0];
}
