import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, type Text } from "@codemirror/state";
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

interface Props {
  label: string;
  bytes: Uint8Array;
  /** Without it the editor is read-only. */
  onChange?: (bytes: Uint8Array) => void;
  highlight?: Highlight | null;
  markers?: readonly Marker[];
}

/** Past this many characters, a change is judged after a pause in typing instead of at each key. */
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

/** The browser would carry the replaced text's colour over as an inline style, which the CSP forbids. */
function typeOverSelection({ inputType, data, isComposing }: InputEvent, view: EditorView): boolean {
  const { state } = view;
  if (inputType !== "insertText" || !data || isComposing || state.readOnly || state.selection.main.empty) return false;
  view.dispatch(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

export function Editor({ label, bytes, onChange, highlight, markers }: Props): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | null>(null);
  const codec = useRef<ReturnType<typeof codecFor> | null>(null);
  const shown = useRef(bytes);
  const notify = useRef(onChange);
  notify.current = onChange;

  useLayoutEffect(() => {
    let pause: ReturnType<typeof setTimeout> | undefined;
    const report = (): void => {
      clearTimeout(pause);
      pause = undefined;
      shown.current = codec.current?.encode(editor.state.doc.toJSON()) ?? shown.current;
      notify.current?.(shown.current);
    };
    codec.current = codecFor(shown.current);
    const editor = new EditorView({
      parent: parent.current ?? undefined,
      doc: codec.current.text,
      extensions: [
        lineNumbers(),
        onChange ? [lintGutter(), history(), placeholder("Paste a robots.txt here")] : EditorState.readOnly.of(true),
        highlightSpecialChars({ addSpecialChars: /[\u00a0\u2060]/g }),
        keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
        colouring,
        highlighting,
        EditorView.cspNonce.of(document.querySelector<HTMLScriptElement>("script[nonce]")?.nonce ?? ""),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.domEventHandlers({
          beforeinput: typeOverSelection,
          blur: () => void (pause !== undefined && report()),
        }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (!docChanged || transactions.some((each) => each.annotation(fromOutside))) return;
          clearTimeout(pause);
          if (state.doc.length > LARGE_FILE) pause = setTimeout(report, PAUSE_MS);
          else report();
        }),
      ],
    });
    view.current = editor;
    return () => {
      if (pause !== undefined) report();
      editor.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || bytes === shown.current) return;
    shown.current = bytes;
    codec.current = codecFor(bytes);
    // As an ordinary change, so that Undo brings back a draft that a fetch replaced.
    editor.dispatch({
      changes: { from: 0, to: editor.state.doc.length, insert: codec.current.text },
      annotations: fromOutside.of(true),
    });
  }, [bytes]);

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
