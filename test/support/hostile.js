import { html, urlset } from "./site.js";

export const MARKUP = "<img/src=x/onerror=alert(1)>";
const ESCAPES = "\x1b[2J\x9b31m\u202e";

/** A site with markup, terminal escapes and formulas wherever a site can put text. */
export function hostileSite() {
  const text = `${MARKUP}${ESCAPES}`;
  const page = html(`<meta name="robots" content="${text}"><link rel="canonical" href="javascript:${text}">`, "", [
    ["x-robots-tag", `noindex, ${MARKUP}`],
  ]);
  return {
    "/robots.txt": `User-agent: *\nDisallow: /a\nDisallow: <onerror>\nDisallow: ${text}|\`\n${text}: x\nContent-Signal: ${text}\nUser-agent: =onerror${ESCAPES}\nDisallow: /\nSitemap: {origin}/s.xml\nSitemap: ${text}`,
    "/": { ...page, body: page.body.replace("Kettles", `=1+1${text}`) },
    "/s.xml": urlset(["{origin}/", `<loc><![CDATA[${MARKUP}\x9b\u202e]]></loc>`]),
  };
}
