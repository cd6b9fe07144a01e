// Hosts upload what a symbolic link leads to. One that leaves the folder is not followed here, so its URLs are not judged.

import { unescaped } from "../core/url.ts";
import { type Host, handedTo } from "./host.ts";

function stemOf(path: string): string {
  return path.replace(/(?:\/index)?\.html?$|\/$/, "");
}

/** `links` are paths from the top of the host's site. */
export function withLinks(host: Host, links: readonly string[]): Host {
  const stems = new Set(links.map(stemOf));
  const isLinked = (path: string): boolean =>
    stems.has(stemOf(path)) || links.some((link) => path.startsWith(`${link}/`));
  return {
    ...host,
    candidates: host.candidates?.map((each) => withLinks(each, links)),
    answer(url, files) {
      const answer = host.answer(url, files);
      const isMissing = answer.status === 404 || answer.isFallback;
      return isMissing && isLinked(unescaped(url.pathname)) ? handedTo("a symbolic link out of the build") : answer;
    },
  };
}
