import { crawlers, diffRobots, editRobots, lintRobots, parseRobots } from "canicrawl";
import { readRobotsCases } from "../cases.js";

export function hasOwnGroup({ group }) {
  return group !== null && group !== "*";
}

export function* verdicts(file) {
  for (const { name, bytes, checks } of readRobotsCases(file)) {
    const robots = parseRobots(bytes);
    for (const [token, url, allowed, line, ownGroup] of checks) {
      const bot = robots.for({ tokens: token ? [token] : [] });
      const verdict = bot.check(url);
      yield [
        `${name} ${token} ${url}`,
        [verdict.allowed, bot.allows(url), verdict.line, hasOwnGroup(verdict)],
        [allowed, allowed, line, ownGroup],
      ];
    }
  }
}

/** Every example must flip, and a flip on any URL of either case must be among the changes. */
export function* diffsOfRealFiles() {
  const files = readRobotsCases("real-files.jsonl.gz");
  for (const [at, after] of files.slice(1).entries()) {
    const before = files[at];
    const [old, current] = [before, after].map(({ bytes }) => parseRobots(bytes));
    const becomes = (who, url) => {
      const allowed = current.for(who).allows(url);
      return allowed === old.for(who).allows(url) ? null : allowed ? "allowed" : "blocked";
    };
    const { equivalent, changes } = diffRobots(before.bytes, after.bytes);
    const untrue = changes.filter((change) =>
      [change.crawlers[0], change.crawlers.at(-1)].some((who) => becomes(who, change.example) !== change.becomes),
    );
    const told = new Set(
      changes.filter((change) => change.crawlers.includes("Googlebot")).map((change) => change.becomes),
    );
    const missed = [...before.checks, ...after.checks]
      .map(([, url]) => becomes("Googlebot", url))
      .filter((flip) => flip && !told.has(flip));
    yield [`${before.name} to ${after.name}`, [equivalent === null, untrue, missed], [false, [], []]];
  }
}

/** Blocks AI training in each file. Only a file that lint calls unreadable or too large may be refused. */
export function* editsOfRealFiles() {
  const options = { block: ["ai-training"] };
  const trainers = crawlers.filter(({ purpose }) => purpose === "ai-training").map(({ name }) => name);
  for (const { name, bytes, checks } of readRobotsCases("real-files.jsonl.gz")) {
    let edited;
    try {
      edited = editRobots(bytes, options);
    } catch (error) {
      const isUnfit = lintRobots(bytes).some(({ id }) =>
        ["not-robots-txt", "wrong-encoding", "too-large"].includes(id),
      );
      yield [name, [error.code, isUnfit], ["unsafe-edit", true]];
      continue;
    }
    const [before, after] = [bytes, edited].map(parseRobots);
    const urls = ["/", ...checks.map(([, url]) => url).filter((url) => !url.endsWith("/robots.txt"))];
    const stillIn = trainers.filter((who) => urls.some((url) => after.for(who).allows(url)));
    const changed = ["Googlebot", "Bingbot", "OAI-SearchBot", "*"].filter((who) =>
      urls.some((url) => before.for(who).allows(url) !== after.for(who).allows(url)),
    );
    yield [name, [stillIn, changed, Buffer.compare(editRobots(edited, options), edited)], [[], [], 0]];
  }
}
