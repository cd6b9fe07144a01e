import type { Rule } from "./rule.ts";

/** A radix trie of rules, by the text before their first wildcard. */
export interface TrieNode {
  /** The text between the parent and this node. */
  label: string;
  rules: Rule[];
  /** It had so many wildcard rules that they were moved to a filter. */
  crowded: boolean;
  /** `children[i]` has a label that starts with character code `codes[i]`. */
  codes: number[];
  children: TrieNode[];
}

export function trieNode(label = ""): TrieNode {
  return { label, rules: [], crowded: false, codes: [], children: [] };
}

function childFor({ codes, children }: TrieNode, code: number): TrieNode | undefined {
  for (let i = 0; i < codes.length; i++) if (codes[i] === code) return children[i];
  return undefined;
}

function sharedLength(label: string, text: string, at: number): number {
  const most = Math.min(label.length, text.length - at);
  let length = 1;
  while (length < most && label.charCodeAt(length) === text.charCodeAt(at + length)) length++;
  return length;
}

/** The child that `text` passes through whole, going on from `at`. */
export function descend(node: TrieNode, text: string, at: number): TrieNode | undefined {
  if (at >= text.length) return undefined;
  const child = childFor(node, text.charCodeAt(at));
  return child && sharedLength(child.label, text, at) === child.label.length ? child : undefined;
}

/** The node for a prefix, added if need be. */
export function nodeFor(root: TrieNode, prefix: string): TrieNode {
  let node = root;
  for (let at = 0; at < prefix.length; at += node.label.length) {
    let child = childFor(node, prefix.charCodeAt(at));
    if (!child) {
      child = trieNode(prefix.slice(at));
      node.codes.push(prefix.charCodeAt(at));
      node.children.push(child);
    }
    const shared = sharedLength(child.label, prefix, at);
    if (shared < child.label.length) {
      const { label, rules, crowded, codes, children } = child;
      child.children = [{ label: label.slice(shared), rules, crowded, codes, children }];
      child.codes = [label.charCodeAt(shared)];
      child.rules = [];
      child.label = label.slice(0, shared);
    }
    node = child;
  }
  return node;
}

/** Every rule whose prefix starts `prefix` or starts with it: the only ones that can share a path with it. */
export function* overlapping(root: TrieNode, prefix: string): Iterable<Rule> {
  let node: TrieNode | undefined = root;
  for (let at = 0; at < prefix.length; at += node.label.length) {
    yield* node.rules;
    node = childFor(node, prefix.charCodeAt(at));
    if (!node || sharedLength(node.label, prefix, at) < Math.min(node.label.length, prefix.length - at)) return;
  }
  const below = [node];
  for (let next = below.pop(); next; next = below.pop()) {
    yield* next.rules;
    below.push(...next.children);
  }
}
