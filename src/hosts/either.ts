// A folder that could be on any of several hosts gets the worst of their answers, so that a tick holds for each.

import { unique } from "../core/collections.ts";
import { HOST_TITLES } from "../core/hosts.ts";
import { clip, list } from "../core/text.ts";
import type { Files } from "./files.ts";
import { type Host, type HostAnswer, trailOf } from "./host.ts";

const DECISIVE_HEADERS = ["x-robots-tag", "link", "content-type"];

function headerText({ headers = [] }: HostAnswer): string {
  const decisive = headers.filter(
    ({ name, value }) => DECISIVE_HEADERS.includes(name) && (name !== "link" || /canonical|alternate/i.test(value)),
  );
  const valuesOf = (wanted: string): string[] =>
    decisive.flatMap(({ name, value }) => (name === wanted ? value.split(/\s*,\s*/) : []));
  return unique(decisive.map(({ name }) => name))
    .sort()
    .map((name) => ` with ${name}: ${unique(valuesOf(name)).join(", ")}`)
    .join(" and");
}

/** Equal for answers that are the same to a crawler. */
function answerText(answer: HostAnswer, url: URL): string {
  const { handedTo, status, location, file, rule } = answer;
  if (handedTo) return `hands it to ${handedTo}`;
  if (location !== undefined)
    return `answers ${status} to ${URL.parse(location, url)?.href.replace(url.origin, "") ?? location}`;
  return status === 200 ? `answers 200${rule ? ` from ${file}` : ""}${headerText(answer)}` : `answers ${status}`;
}

/** Higher for an answer that does more harm. What cannot be seen ranks highest, since it is never guessed. */
function harmOf(host: Host, url: URL, files: Files): number {
  const { answers, last, isEndless } = trailOf((each) => host.answer(each, files), url);
  const signs = [
    last.handedTo !== undefined,
    isEndless || last.status >= 400,
    last.headers?.some(({ name, value }) => name === "x-robots-tag" && /\b(?:noindex|none)\b/i.test(value)),
    answers.some(({ status }) => status === 302 || status === 303 || status === 307),
    answers[0]?.location !== undefined,
    headerText(last) !== "",
  ];
  return signs.reduce((harm, sign) => harm * 2 + Number(sign === true), 0);
}

export function eitherHost(candidates: Host[]): Host {
  const titleOf = ({ names }: Host): string => list(names.map((name) => HOST_TITLES[name]));
  return {
    names: candidates.flatMap(({ names }) => names),
    files: unique(candidates.flatMap(({ files }) => files)),
    rules: candidates.flatMap(({ rules }) => rules),
    headerPaths: candidates.flatMap(({ headerPaths = [] }) => headerPaths),
    problems: [],
    unseen: unique(candidates.flatMap(({ unseen }) => unseen)),
    candidates,
    answer(url, files) {
      const all = candidates.map((host) => ({ host, answer: host.answer(url, files) }));
      const texts = all.map(({ answer }) => answerText(answer, url));
      const [{ answer: first }] = all as [(typeof all)[number]];
      const isSameFile = all.every(
        ({ answer }) => answer.file === first.file && answer.status === 200 && headerText(answer) === headerText(first),
      );
      if (isSameFile || unique(texts).length === 1) return first;
      const ranked = all
        .map((each) => ({ ...each, harm: harmOf(each.host, url, files) }))
        .sort((a, b) => b.harm - a.harm);
      const { answer } = ranked[0] as (typeof all)[number];
      const rule = answer.rule ?? all.map((each) => each.answer.rule).find(Boolean);
      const doubt = list(all.map(({ host }, at) => `${titleOf(host)} ${clip(texts[at] ?? "", 200)}`));
      return { ...answer, rule, doubt: `${doubt}. The worse answer was taken` };
    },
  };
}
