import { defaultKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Annotation, type ChangeSpec, EditorState, type Text, type Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Severity } from "../../core/finding.ts";
import { codecFor } from "./codec.ts";
import { colouring, type Highlight, highlighting, setHighlight } from "./colouring.ts";

export interface Marker {
  line: number;
  severity: Severity;
  message: string;
  applyFix?: () => void;
}

/** `replaced`: nothing of the old text is left, so this is another file. */
export type EditKind = "typed" | "pasted" | "replaced";

interface Props {
  label: string;
  /** A byte string. */
  text: string;
  /** Without it the editor is read-only. */
  onChange?: (text: string, how: EditKind) => void;
  highlight?: Highlight | null;
  markers?: readonly Marker[];
}

/** Past this many characters, a change is reported after a pause in typing instead of at each key. */
const LARGE_FILE = 40_000;
const PAUSE_MS = 200;
const fromOutside = Annotation.define<boolean>();

function toDiagnostic(doc: Text, { line, severity, message, applyFix }: Marker): Diagnostic {
  const { from, to } = doc.line(Math.min(line, doc.lines));
  return {
    from,
    to,
    severity: severity === "note" ? "info" : severity,
    message,
    actions: applyFix && [{ name: "Apply fix", apply: applyFix }],
  };
}

/** Scrolls the editor alone: the page stays where the reader left it. */
function reveal(view: EditorView, line: number): void {
  const { top, bottom } = view.lineBlockAt(view.state.doc.line(Math.min(line, view.state.doc.lines)).from);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || bottom > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 2;
}

/** Handles typing over a selection. The browser would copy the old colour as an inline style, which the CSP forbids. */
function typeOverSelection({ inputType, data, isComposing }: InputEvent, view: EditorView): boolean {
  const { state } = view;
  if (inputType !== "insertText" || !data || isComposing || state.readOnly || state.selection.main.empty) return false;
  view.dispatch(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

function kindOf(transaction: Transaction): EditKind {
  const { changes, startState } = transaction;
  const isPaste = transaction.isUserEvent("input.paste") || transaction.isUserEvent("input.drop");
  let removed = 0;
  changes.iterChangedRanges((from, to) => (removed += to - from));
  if (removed === startState.doc.length && (removed > 1 || isPaste)) return "replaced";
  return isPaste ? "pasted" : "typed";
}

/** Replaces only the part that differs, which preserves the cursor and the scroll position. */
function smallestChange(from: string, to: string): ChangeSpec {
  let [start, end] = [0, 0];
  while (start < Math.min(from.length, to.length) && from[start] === to[start]) start++;
  while (end < Math.min(from.length, to.length) - start && from.at(-1 - end) === to.at(-1 - end)) end++;
  return { from: start, to: from.length - end, insert: to.slice(start, to.length - end) };
}

export function Editor({ label, text, onChange, highlight, markers }: Props): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);
  const codec = useRef<ReturnType<typeof codecFor> | null>(null);
  const shown = useRef(text);
  const notify = useRef(onChange);
  notify.current = onChange;

  useLayoutEffect(() => {
    let pause: ReturnType<typeof setTimeout> | undefined;
    const report = (how: EditKind): void => {
      clearTimeout(pause);
      pause = undefined;
      if (how === "replaced") codec.current = codecFor("");
      shown.current = codec.current?.encode(editor.state.doc.toJSON()) ?? shown.current;
      notify.current?.(shown.current, how);
    };
    const flush = (): void => void (pause !== undefined && report("typed"));
    codec.current = codecFor(shown.current);
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: codec.current.text,
      extensions: [
        lineNumbers(),
        onChange ? [lintGutter(), placeholder("Paste a robots.txt here")] : EditorState.readOnly.of(true),
        highlightSpecialChars({ addSpecialChars: /[\u00a0\u2060]/g }),
        keymap.of([...defaultKeymap, ...lintKeymap]),
        colouring,
        highlighting,
        EditorView.cspNonce.of(document.querySelector<HTMLScriptElement>("script[nonce]")?.nonce ?? ""),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.domEventHandlers({
          beforeinput: typeOverSelection,
          blur: flush,
          keydown: ({ ctrlKey, metaKey }) => void ((ctrlKey || metaKey) && flush()),
        }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (!docChanged || transactions.some((each) => each.annotation(fromOutside))) return;
          clearTimeout(pause);
          const how = transactions.map(kindOf).find((kind) => kind !== "typed") ?? "typed";
          if (how === "typed" && state.doc.length > LARGE_FILE) pause = setTimeout(flush, PAUSE_MS);
          else report(how);
        }),
      ],
    });
    view.current = editor;
    addEventListener("beforeunload", flush);
    return () => {
      flush();
      removeEventListener("beforeunload", flush);
      editor.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || text === shown.current) return;
    shown.current = text;
    codec.current = codecFor(text);
    const changes = editor.state.changes(smallestChange(editor.state.doc.toString(), codec.current.text));
    let anchor = 0;
    changes.iterChangedRanges((_from, _to, _start, end) => (anchor = end));
    editor.dispatch({
      changes,
      annotations: fromOutside.of(true),
      ...(editor.hasFocus && { selection: { anchor }, scrollIntoView: true }),
    });
  });

  useLayoutEffect(() => {
    const editor = view.current;
    editor?.dispatch({ effects: setHighlight.of(highlight ?? null) });
    if (editor && highlight?.line && !editor.hasFocus) reveal(editor, highlight.line);
  }, [highlight]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (editor && markers)
      editor.dispatch(
        setDiagnostics(
          editor.state,
          markers.map((marker) => toDiagnostic(editor.state.doc, marker)),
        ),
      );
  }, [markers]);

  return <div class="editor" ref={parent} />;
}
