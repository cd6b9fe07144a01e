// Undo in a text field. The browser's own knows only what was typed, and garbles a field that the page has set too.

import { useRef } from "preact/hooks";

type Direction = "undo" | "redo";

interface FieldHistory<T> extends Record<Direction, T[]> {
  value: T;
  changedAt: number;
}

interface UndoHandlers {
  onKeyDown(event: KeyboardEvent): void;
  onBeforeInput(event: InputEvent): void;
}

const MOST_STEPS = 100;
/** Keys that follow each other within this time are one step. */
const TYPING_MS = 1000;
const BY_INPUT_TYPE: Partial<Record<string, Direction>> = { historyUndo: "undo", historyRedo: "redo" };

export function directionOf({ ctrlKey, metaKey, altKey, shiftKey, key }: KeyboardEvent): Direction | undefined {
  const letter = (ctrlKey || metaKey) && !altKey ? key.toLowerCase() : "";
  if (letter === "z") return shiftKey ? "redo" : "undo";
  return letter === "y" ? "redo" : undefined;
}

function record<T>(history: FieldHistory<T>, value: T): void {
  const { value: was, changedAt } = history;
  const isKey = typeof was === "string" && typeof value === "string" && Math.abs(value.length - was.length) === 1;
  const now = performance.now();
  if (!isKey || now - changedAt > TYPING_MS) history.undo = [...history.undo, was].slice(-MOST_STEPS);
  const isTyping = isKey || (typeof value === "string" && value.length === 1);
  Object.assign(history, { value, redo: [], changedAt: isTyping ? now : -Infinity });
}

/** Handlers for a field. `earlier` is what its value is known to have replaced, as before a reload. */
export function useUndo<T>(value: T, onChange: (value: T) => void, earlier: T[] = []): UndoHandlers {
  const history = useRef<FieldHistory<T>>({ undo: earlier, redo: [], value, changedAt: -Infinity }).current;
  if (value !== history.value) record(history, value);
  const move = (event: Event, direction: Direction | undefined): void => {
    if (!direction) return;
    event.preventDefault();
    const next = event.target === document.activeElement ? history[direction].pop() : undefined;
    if (next === undefined) return;
    history[direction === "undo" ? "redo" : "undo"].push(history.value);
    Object.assign(history, { value: next, changedAt: -Infinity });
    onChange(next);
  };
  return {
    onKeyDown: (event) => move(event, directionOf(event)),
    onBeforeInput: (event) => move(event, BY_INPUT_TYPE[event.inputType]),
  };
}
