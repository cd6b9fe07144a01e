import { HOST_TITLES } from "../core/hosts.ts";
import { capitalise, list } from "../core/text.ts";
import type { HostSummary } from "../hosts/served.ts";
import { type Block, facts } from "./blocks.ts";

const FOUND_BY = { option: ", as you said", configuration: "", "other-side": ", as the other side is" };

/** Which host a folder was served as, and from which files. */
export function hostText({ candidates, foundBy, files }: HostSummary): string {
  const titles = candidates.map((name) => HOST_TITLES[name]);
  if (titles.length === 0) return "A plain server, with no rules";
  const read = files.length > 0 ? `Read: ${list(files)}` : "No file of rules was applied";
  return `${capitalise(list(titles, Infinity, "or"))}${FOUND_BY[foundBy]}. ${read}`;
}

export function hostBlocks(host: HostSummary | null | undefined): Block[] {
  return host ? [facts([["Host", hostText(host)]])] : [];
}
