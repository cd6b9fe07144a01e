// Finds what is wrong with the rules for a site's other addresses: with or without www, under http, or an old domain.

import { unique } from "../core/collections.ts";
import { placeName } from "../core/hosts.ts";
import { clip } from "../core/text.ts";
import { isSameSite, unescaped, withOtherWww } from "../core/url.ts";
import { spellingsOf, TRIED_FILES, WILDCARDS } from "./examples.ts";
import { encodedPath, type Files } from "./files.ts";
import { type Host, type HostRule, type RuleProblem, type Trail, trailOf } from "./host.ts";

const TRIED_DOMAINS = 20;

/** Rules that send the bare domain to www, and www back. */
function domainLoop(host: Host, files: Files, root: URL): RuleProblem[] {
  const there = host.answer(root, files);
  const other = URL.parse(there.location ?? "");
  if (!there.rule || !other || other.origin === root.origin || !isSameSite(other, root)) return [];
  const back = host.answer(other, files);
  if (!back.rule || URL.parse(back.location ?? "")?.href !== root.href) return [];
  const message = `This rule and ${placeName(back.rule)} send requests back and forth between ${root.host} and ${other.host}.`;
  const rule = { file: there.rule.file, line: there.rule.line };
  return [
    {
      cause: "domain-loop",
      rule,
      about: "domain loop",
      message,
      fix: "Keep only the rule that leads to the address that you want.",
    },
  ];
}

/** A rule for the site's other addresses, with or without www or under http, that leads to itself. */
function variantLoops(host: Host, files: Files, root: URL): RuleProblem[] {
  const twin = withOtherWww(root.host);
  const variants = [`https://${twin}`, `http://${twin}`, `http://${root.host}`].filter((each) => each !== root.origin);
  const isEndless = (origin: string): Trail | undefined => {
    const url = URL.parse(origin + root.pathname);
    const trail = url && trailOf((each) => host.answer(each, files), url);
    return trail?.isEndless ? trail : undefined;
  };
  return (isEndless(root.origin) ? [] : variants)
    .flatMap((origin): RuleProblem[] => {
      const { file, line } = isEndless(origin)?.last.rule ?? {};
      const message = `The rule sends ${origin} to itself without end.`;
      return file && line
        ? [
            {
              cause: "loop",
              rule: { file, line },
              message,
              fix: "If it is meant for another host name, limit it to that one. If not, correct its target or remove it.",
            },
          ]
        : [];
    })
    .slice(0, 1);
}

/** The path of some page other than the home page, as the host serves it. */
function innerPage(host: Host, files: Files, origin: string): string | undefined {
  const file = files.allUnder("/", TRIED_FILES).find((path) => /^(?!\/(?:index|\d+)\.html).*\.html$/.test(path));
  const paths = file ? spellingsOf(file).map(encodedPath) : [];
  return paths.find((path) => host.answer(new URL(origin + path), files).file === file);
}

/** A rule that moves the whole of `other` to the site should take each page to its own path. */
function faultyMove(host: Host, files: Files, root: URL, other: string, page: string): RuleProblem[] {
  const trailAt = (url: string): Trail => trailOf((each) => host.answer(each, files), new URL(url));
  const madeUp = trailAt(`https://${other}/canicrawl-a/b`);
  const [rule, sent] = [madeUp.last.rule as HostRule | undefined, madeUp.urls.at(-1)];
  if (!rule || sent?.origin !== root.origin) return [];
  const fault = (cause: string, message: string, fix: string): RuleProblem[] => [
    { cause, rule: { file: rule.file, line: rule.line }, message: `The rule for ${clip(other)} ${message}.`, fix },
  ];
  const keepPath = host.names.includes("vercel")
    ? 'Write the source as "/(.*)", and end the destination with /$1.'
    : "End the path with /* and the target with /:splat.";
  const unfilled = rule.to.match(WILDCARDS)?.find((wildcard) => unescaped(sent.pathname).includes(wildcard));
  if (unfilled)
    return fault("missing-target", `leads to ${clip(rule.to)}, where ${clip(unfilled)} is not filled in`, keepPath);
  const { last, urls } = trailAt(`https://${other}${page}`);
  if (last.file && host.names.includes("vercel"))
    return fault("misses-slash", `does not take ${clip(page)}, so that page is served there too`, keepPath);
  const isSentHome = other === withOtherWww(root.host) && urls.at(-1)?.href === root.href;
  return isSentHome
    ? fault("missing-target", `sends ${clip(page)} to the home page, and not to that page`, keepPath)
    : [];
}

export function domainProblems(host: Host, files: Files, root: URL): RuleProblem[] {
  const others = unique(host.rules.flatMap(({ forHost }) => forHost ?? []))
    .filter((each) => each !== root.host && /^[\w.-]+$/.test(each) && URL.canParse(`https://${each}`))
    .slice(0, TRIED_DOMAINS);
  const page = others.length > 0 && root.pathname === "/" ? innerPage(host, files, root.origin) : undefined;
  return [
    ...domainLoop(host, files, root),
    ...variantLoops(host, files, root),
    ...(page ? others.flatMap((other) => faultyMove(host, files, root, other, page)) : []),
  ];
}
