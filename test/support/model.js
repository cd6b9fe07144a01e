// The plainest matcher that could work, and small worlds in which every URL can be tried.

import fc from "fast-check";

function matches(pattern, path) {
  const body = pattern
    .replace(/\$$/, "")
    .replace(/[^*\w]/g, "\\$&")
    .replaceAll("*", ".*");
  return new RegExp(`^${body}${pattern.endsWith("$") ? "$" : ""}`).test(path);
}

/** `rules` are [field, pattern], from line 2 on. */
export function plainVerdict(rules, path) {
  const candidates = rules.flatMap(([field, pattern], at) => {
    const folder = field === "Allow" && /^(.*\/)index\.htm[^/]*$/.exec(pattern)?.[1];
    return (folder ? [pattern, `${folder}$`] : [pattern]).map((each) => ({
      allow: field === "Allow",
      pattern: each,
      line: at + 2,
    }));
  });
  const [winner] = candidates
    .filter(({ pattern }) => matches(pattern, path))
    .sort((a, b) => b.pattern.length - a.pattern.length || b.allow - a.allow || a.line - b.line);
  return { allowed: !winner || winner.allow || winner.pattern === "", line: winner?.line ?? null };
}

export function toText(rules, agent = "*") {
  return `User-agent: ${agent}\n${rules.map(([field, pattern]) => `${field}: ${pattern}\n`).join("")}`;
}

export function joined(parts, maxLength) {
  return fc.array(fc.constantFrom(...parts), { maxLength, size: "max" }).map((each) => each.join(""));
}

export function rulesOf(parts, { length = 4, most = 4 } = {}) {
  const pattern = fc
    .tuple(fc.constantFrom("/", "/", "/", "/*", "*", ""), joined(parts, length), fc.constantFrom("", "", "$"))
    .map((each) => each.join(""));
  return fc.array(fc.tuple(fc.constantFrom("Allow", "Disallow"), pattern), { maxLength: most, size: "max" });
}

/** Every path of up to `length` of these parts that URL parsing leaves alone. */
export function allPaths(parts, length) {
  let paths = ["/"];
  for (let round = 0; round < length; round++)
    paths = ["/", ...paths.flatMap((path) => parts.map((part) => path + part))];
  return paths.filter((path) => new URL(`http://h${path}`).href === `http://h${path}`);
}
