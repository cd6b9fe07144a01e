// The two ways to check an address: against lists, and by forward-confirmed reverse DNS.

import { CanicrawlError } from "../../core/errors.ts";
import type { Resolver } from "../../core/fetcher.ts";
import { LOG_LIMITS } from "../../core/limits.ts";
import { readUpTo } from "../../core/streams.ts";
import { list } from "../../core/text.ts";
import type { InputFile } from "../../site/input.ts";
import type { Web } from "../../site/web.ts";
import type { AddressAnswer } from "../../traffic/crawler-table.ts";
import { type Address, type AddressList, addressFrom, isAmong, readAddressList } from "./ranges.ts";

export interface Check {
  /** Names the IP lists or DNS domains that addresses are checked against. */
  method: string;
  ask(address: Address): AddressAnswer | Promise<AddressAnswer>;
}

/** Gives a list by its published URL. */
export type ListSource = (url: string) => Promise<AddressList>;

function fileNameOf(url: string): string {
  return url.replace(/\/$/, "").replace(/.*\//, "");
}

export function fetchedLists(web: Web): ListSource {
  return async (url) => readAddressList(await web.download(new URL(url)));
}

export function givenLists(files: readonly InputFile[]): ListSource {
  const stem = (name: string): string => name.toLowerCase().replace(/\.(?:json|html?)$/, "");
  return async (url) => {
    const file = files.find(({ name }) => stem(name) === stem(fileNameOf(url)));
    if (!file) throw new CanicrawlError("invalid-input", "it is not among the lists given");
    return readAddressList((await readUpTo(file.open(), LOG_LIMITS.listBytes)).bytes);
  };
}

export async function listCheck(urls: readonly string[], source: ListSource): Promise<Check> {
  const missing: string[] = [];
  const had: (AddressList & { name: string })[] = [];
  for (const url of urls) {
    const name = fileNameOf(url);
    try {
      had.push({ name, ...(await source(url)) });
    } catch (error) {
      if (!(error instanceof CanicrawlError)) throw error;
      missing.push(`${name} could not be had: ${error.cause ?? error.message}`);
    }
  }
  const miss: AddressAnswer = missing[0] ? { doubt: missing[0] } : "fail";
  return {
    method: list(had.map(({ name, date }) => (date ? `${name} of ${date}` : name))),
    ask: (address) => (had.some(({ ranges }) => isAmong(address, ranges)) ? "pass" : miss),
  };
}

export function noCheck(doubt: string): Check {
  return { method: "", ask: () => ({ doubt }) };
}

export async function dnsCheck(domains: readonly string[], isOneWay: boolean, resolver: Resolver): Promise<Check> {
  // Test the resolver first: one that cannot resolve public names would make every crawler look fake.
  const ownSite = domains[0]?.split(".").slice(-2).join(".") ?? "";
  if ((await resolver.addresses(ownSite, 4).catch(() => [])).length === 0)
    return noCheck(`DNS gave no answer for ${ownSite}`);
  const isTheirs = (name: string): boolean =>
    domains.some((domain) => name.toLowerCase().replace(/\.$/, "").endsWith(`.${domain}`));
  const confirm = async (address: Address): Promise<AddressAnswer> => {
    const names = (await resolver.names(address.toString())).filter(isTheirs);
    for (const name of names) {
      const back = await resolver.addresses(name, address.kind() === "ipv6" ? 6 : 4);
      if (back.some((each) => addressFrom(each)?.toString() === address.toString())) return "pass";
    }
    return names.length > 0 && isOneWay ? { doubt: "its names in DNS do not lead back to their addresses" } : "fail";
  };
  const queues: Promise<AddressAnswer>[] = [];
  let lookups = 0;
  return {
    method: `reverse DNS under ${list(domains, Infinity, "or")}`,
    ask(address) {
      if (++lookups > LOG_LIMITS.lookups) return { doubt: "it came from more addresses than are looked up" };
      const queue = lookups % LOG_LIMITS.lookupsAtOnce;
      queues[queue] = Promise.resolve(queues[queue])
        .then(() => confirm(address))
        .catch(() => ({ doubt: "DNS gave no answer" }));
      return queues[queue];
    },
  };
}
