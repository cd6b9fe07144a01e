// Reads nginx's configuration into its statements.

import { lineFinder } from "./config.ts";

export interface Statement {
  line: number;
  text: string;
  words: string[];
  /** The words of each block that it is in, the innermost last. */
  within: string[][];
  isEnded: boolean;
}

const TOKEN = /#[^\n]*|[;{}]|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?:\\.|\$\{|[^\s;{\\])+/gs;
const DEEPEST = 20;

export function statementsIn(text: string): Statement[] {
  const [statements, lineAt] = [[] as Statement[], lineFinder(text)];
  let [within, words, start] = [[] as string[][], [] as string[], 0];
  const add = (end: number, isEnded: boolean): void => {
    if (words.length > 0)
      statements.push({ line: lineAt(start), text: text.slice(start, end).trim(), words, within, isEnded });
  };
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("#")) continue;
    if (token === "{") within = [...within, words].slice(-DEEPEST);
    else if (token === ";" || token === "}") add(index + 1, token === ";");
    else {
      if (words.length === 0) start = index;
      words.push(token.replace(/^(["'])(.*)\1$/s, "$2").replace(/\\(["'\\])/g, "$1"));
      continue;
    }
    if (token === "}") within = within.slice(0, -1);
    words = [];
  }
  add(text.length, false);
  return statements;
}
