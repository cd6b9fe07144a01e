// Whether a request came from the crawler that it names.

import { ensure } from "../../core/collections.ts";
import type { Resolver } from "../../core/fetcher.ts";
import { LOG_LIMITS } from "../../core/limits.ts";
import { detached } from "../../core/text.ts";
import { type AddressProof, addressProofOf } from "../../crawlers/addresses.ts";
import type { Crawler } from "../../crawlers/crawler.ts";
import { type AddressAnswer, BEHIND_PROXY } from "../../traffic/crawler-table.ts";
import { type Check, dnsCheck, type ListSource, listCheck, noCheck } from "./checks.ts";
import { type AddressList, addressFrom, isProxy } from "./ranges.ts";

/** If this many operators fail and none passes, a proxy is likelier than every one being an impostor. */
const MANY_OPERATORS = 3;

export interface Claim {
  crawler: Crawler;
  address: string;
}

export class Verifier {
  readonly #lists: ListSource;
  readonly #resolver: Resolver | undefined;
  readonly #checks = new Map<AddressProof | null, Promise<Check>>();
  readonly #answers = new Map<string, AddressAnswer | Promise<AddressAnswer>>();
  readonly #visitors = new Set<string>();
  /** The operators that each failing address claimed. */
  readonly #failed = new Map<string, Set<string | null>>();
  #hasPassed = false;

  /** With no `resolver`, nothing is asked of DNS. */
  constructor(lists: ListSource, resolver: Resolver | undefined) {
    const read = new Map<string, Promise<AddressList>>();
    this.#lists = (url) => ensure(read, url, () => lists(url));
    this.#resolver = resolver;
  }

  checkFor(crawler: Crawler): Promise<Check> {
    const proof = addressProofOf(crawler);
    return ensure(this.#checks, proof, async () => {
      if (!proof) return noCheck("no way to verify it is known");
      if ("lists" in proof) return listCheck(proof.lists, this.#lists);
      if (!this.#resolver) return noCheck("it has no list, and DNS was not asked");
      return dnsCheck(proof.domains, proof.oneWay ?? false, this.#resolver);
    });
  }

  async #ask({ crawler, address }: Claim): Promise<AddressAnswer> {
    const parsed = addressFrom(address);
    if (!parsed) return { doubt: "the log holds no address for it" };
    if (isProxy(parsed)) return { doubt: BEHIND_PROXY };
    const check = await this.checkFor(crawler);
    const answer = await check.ask(parsed);
    this.#hasPassed ||= answer === "pass";
    if (answer !== "fail") return answer;
    if (crawler.purpose === "ai-user")
      return { doubt: "not in the list, but an assistant may fetch from its user's machine" };
    if (this.#failed.size < LOG_LIMITS.addresses)
      ensure(this.#failed, detached(address), () => new Set()).add(crawler.operator);
    return answer;
  }

  answers(claims: readonly Claim[]): Promise<AddressAnswer[]> {
    if (this.#answers.size > LOG_LIMITS.addresses) this.#answers.clear();
    return Promise.all(
      claims.map((claim) => {
        const key = `${claim.crawler.name} ${claim.address}`;
        return this.#answers.get(key) ?? ensure(this.#answers, detached(key), () => this.#ask(claim));
      }),
    );
  }

  addVisitor(address: string): void {
    if (this.#visitors.size < LOG_LIMITS.addresses && !this.#visitors.has(address))
      this.#visitors.add(detached(address));
  }

  /** Detects an unlisted proxy: no crawler is verified, and failing addresses are shared or span many operators. */
  get isBehindProxy(): boolean {
    const failed = [...this.#failed];
    const shared = failed.filter(([address, operators]) => operators.size > 1 || this.#visitors.has(address));
    const operators = new Set(failed.flatMap(([, each]) => [...each]));
    return !this.#hasPassed && (shared.length * 2 > failed.length || operators.size >= MANY_OPERATORS);
  }
}
