import { agentTokens, type Group } from "./file.ts";

/**
 * The first Crawl-delay written for a lower-case token. Those who honour the line also take it to end the list of
 * user-agents, so it belongs to the user-agent lines just above it, even where Google joins them with the next.
 */
export function crawlDelayOf(groups: readonly Group[], token: string): number | null {
  for (const { agents, extensions } of groups) {
    const delays = extensions.filter(
      ({ key, value }) => /^crawl-?delay$/i.test(key) && /^\d+(?:\.\d+)?$|^\.\d+$/.test(value),
    );
    const own = agents.find((agent) => agentTokens(agent).includes(token));
    const delay = own && delays.find(({ number }) => number > own.number);
    if (!own || !delay) continue;
    const last = agents.findLast(({ number }) => number < delay.number) ?? own;
    if (!extensions.some(({ number }) => number > own.number && number < last.number)) return Number(delay.value);
  }
  return null;
}
