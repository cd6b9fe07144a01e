import { PieceFilter, RUN, roll } from "./piece-filter.ts";
import { descend, nodeFor, type TrieNode, trieNode } from "./prefix-trie.ts";
import { beats, matches, type Rule } from "./rule.ts";

/** Up to this many wildcard rules on one prefix are quicker to try than to filter. */
const CROWD = 6;

function isFilterable({ pieces }: Rule): boolean {
  return pieces.some((piece) => piece.length >= RUN);
}

/** Finds the winning rule by looking only at rules that the path could match. */
export class RuleIndex {
  readonly #root: TrieNode = trieNode();
  readonly #filter: PieceFilter | undefined;
  /** The search in which each bucket was last tried, so that a repetitive path tries it once. */
  readonly #triedIn: Float64Array;
  #search = 0;
  /** Rules tried so far, for callers that keep a budget. */
  tried = 0;

  constructor(rules: readonly Rule[]) {
    const wild = new Map<TrieNode["rules"], number>();
    for (const rule of rules) {
      const held = nodeFor(this.#root, rule.prefix).rules;
      held.push(rule);
      if (isFilterable(rule)) wild.set(held, (wild.get(held) ?? 0) + 1);
    }
    const filtered: Rule[] = [];
    for (const [held, count] of wild) {
      if (count <= CROWD) continue;
      for (const rule of held.splice(0)) (isFilterable(rule) ? filtered : held).push(rule);
    }
    this.#filter = filtered.length > 0 ? new PieceFilter(filtered) : undefined;
    this.#triedIn = new Float64Array(this.#filter?.buckets.length ?? 0);
  }

  /** The winner for the path that begins at `start` in `text`, as if line `skip` were not there. */
  winner(text: string, start: number, skip: number): Rule | null {
    let best: Rule | null = null;
    let at = start;
    for (let node: TrieNode | undefined = this.#root; node; node = descend(node, text, at)) {
      at += node.label.length;
      if (node.rules.length > 0) best = this.#improve(best, node.rules, text, start, skip, true);
    }

    const filter = this.#filter;
    if (!filter) return best;
    const search = ++this.#search;
    for (let i = start, run = 0; i < text.length; i++) {
      run = roll(run, text.charCodeAt(i));
      const slot = filter.slotOf(run);
      if (slot === 0 || this.#triedIn[slot] === search) continue;
      this.#triedIn[slot] = search;
      best = this.#improve(best, filter.buckets[slot] as Rule[], text, start, skip, false);
    }
    return best;
  }

  #improve(best: Rule | null, rules: Rule[], text: string, start: number, skip: number, inTrie: boolean): Rule | null {
    let winner = best;
    this.tried += rules.length;
    for (const rule of rules) {
      if (!beats(rule, winner) || rule.line.number === skip) continue;
      const isPrefixOnly = inTrie && !rule.anchored && rule.pieces.length === 0;
      if (isPrefixOnly || matches(rule, text, start)) winner = rule;
    }
    return winner;
  }
}
