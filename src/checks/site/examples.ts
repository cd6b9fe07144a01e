import type { Example, ExampleResponse } from "../rule.ts";

export function linking(...paths: string[]): ExampleResponse {
  return { body: paths.map((path) => `<a href="${path}">${path}</a>`).join("") };
}

/** A page with distinct text, so that it is no duplicate. */
export function about(topic: string, head?: string): ExampleResponse {
  return { head, body: `<p>${topic}</p>` };
}

export const TWO_PAGES: Example = { "/": linking("/a"), "/a": about("A") };
