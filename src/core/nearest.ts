/** Edit distance: insertions, deletions, replacements and swaps of adjacent characters. */
function distance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        (previous[j] ?? Infinity) + 1,
        (row[j - 1] ?? Infinity) + 1,
        (previous[j - 1] ?? Infinity) + (a[i - 1] === b[j - 1] ? 0 : 1),
        swapped ? (older[j - 2] ?? Infinity) + 1 : Infinity,
      );
    }
    older = previous;
    previous = row;
  }
  return previous[b.length] ?? Infinity;
}

function squash(word: string): string {
  return word.toLowerCase().replace(/[\s_.-]/g, "");
}

/** The word that `typed` most likely misspells, ignoring letter case and separators. */
export function nearest(typed: string, words: Iterable<string>, maxEdits: number): string | undefined {
  const wanted = squash(typed);
  let best: string | undefined;
  let fewest = maxEdits + 1;
  for (const word of words) {
    if (Math.abs(word.length - wanted.length) > maxEdits + 3) continue;
    const edits = distance(wanted, squash(word));
    if (edits < fewest) [best, fewest] = [word, edits];
  }
  return best;
}
