// Lines are coloured by the product's own parser, so the editor shows what Google would make of them.

import { type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { toByteString } from "../../robots/bytes.ts";
import { isFieldLine, isRuleLine, readLines } from "../../robots/lines.ts";

function marksFor(text: string, start: number): Range<Decoration>[] {
  const marks: Range<Decoration>[] = [];
  const mark = (name: string, from: number, to: number): void => {
    if (to > from) marks.push(Decoration.mark({ class: `tok-${name}` }).range(start + from, start + to));
  };
  const end = text.includes("#") ? text.indexOf("#") : text.length;
  const [line] = readLines(toByteString(text));
  if (line && isFieldLine(line)) {
    const keyEnd = line.colon ? text.indexOf(":") + 1 : text.search(/\S/) + line.key.length;
    mark(line.kind, 0, Math.min(keyEnd, end));
    for (const { index } of isRuleLine(line)
      ? text
          .slice(0, end)
          .trimEnd()
          .matchAll(/\*|\$$/g)
      : [])
      mark("wildcard", index, index + 1);
  } else mark("ignored", 0, end);
  mark("comment", end, text.length);
  return marks;
}

function colour({ state, visibleRanges }: EditorView): DecorationSet {
  const marks: Range<Decoration>[] = [];
  let done = 0;
  for (const { from, to } of visibleRanges) {
    for (
      let number = Math.max(done + 1, state.doc.lineAt(from).number);
      number <= state.doc.lineAt(to).number;
      number++
    ) {
      const line = state.doc.line(number);
      marks.push(...marksFor(line.text.slice(0, 4000), line.from));
      done = number;
    }
  }
  return Decoration.set(marks, true);
}

export const colouring: Extension = ViewPlugin.define(
  (view) => ({
    decorations: colour(view),
    update(update: ViewUpdate) {
      if (update.docChanged || update.viewportChanged) this.decorations = colour(update.view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

/** The deciding line, and the User-agent lines of its group. */
export interface Highlight {
  line: number | null;
  allowed: boolean;
  groupLines: readonly number[];
}

export const setHighlight = StateEffect.define<Highlight | null>();

export const highlighting: Extension = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(current, { effects, changes, state: { doc } }) {
    const effect = effects.findLast((each) => each.is(setHighlight));
    if (!effect) return current.map(changes);
    const highlight: Highlight | null = effect.value;
    const on = (number: number | null | undefined, name: string): Range<Decoration>[] =>
      number && number <= doc.lines ? [Decoration.line({ class: name }).range(doc.line(number).from)] : [];
    const group = highlight?.groupLines.flatMap((number) => on(number, "group-line")) ?? [];
    return Decoration.set(
      [...group, ...on(highlight?.line, `deciding-line ${highlight?.allowed ? "is-good" : "is-bad"}`)],
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});
