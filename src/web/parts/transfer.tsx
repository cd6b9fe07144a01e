// Getting files into and out of the page.

import type { VNode } from "preact";
import { useId, useState } from "preact/hooks";
import { byteSize, list } from "../../core/text.ts";
import { type Given, type HeldFile, hold, holdAll, isLost, pastedFile } from "../model/given.ts";
import { useUndo } from "../undo.ts";
import { VERBATIM } from "./fields.tsx";

/** A text box slows down past this many characters, so a longer paste is held as a file. */
const LARGE_PASTE = 100_000;
const CONFIRMATION_MS = 2000;

export function download(name: string, content: BlobPart): void {
  const link = Object.assign(document.createElement("a"), {
    download: name,
    href: URL.createObjectURL(new Blob([content], { type: "application/octet-stream" })),
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function CopyButton({ label, text }: { label: string; text(): string | Promise<string> }): VNode {
  const [outcome, setOutcome] = useState<string | null>(null);
  const copy = async (): Promise<void> => {
    const value = await text();
    try {
      await navigator.clipboard.writeText(value);
      setOutcome("Copied");
    } catch {
      // Browsers allow clipboard access only on https and localhost.
      setOutcome("Copy it by hand");
    }
    setTimeout(() => setOutcome(null), CONFIRMATION_MS);
  };
  return (
    <button type="button" onClick={copy} aria-live="polite">
      {outcome ?? label}
    </button>
  );
}

interface OpenProps {
  label: string;
  multiple?: boolean;
  onFile(file: File, ...others: File[]): void;
}

export function OpenButton({ label, multiple, onFile }: OpenProps): VNode {
  const open = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const [file, ...others] = input.files ?? [];
    if (file) onFile(file, ...others);
    input.value = "";
  };
  return (
    <label class="button">
      {label}
      <input class="unseen" type="file" multiple={multiple} onChange={open} />
    </label>
  );
}

interface FilesProps {
  label: string;
  hint: string;
  value: HeldFile[];
  onChange(value: HeldFile[]): void;
}

/** A picker for several files, chosen or dropped. New files are added, and replace any of the same name. */
export function FileSet({ label, hint, value, onChange }: FilesProps): VNode {
  const add = async (...files: File[]): Promise<void> =>
    onChange([...value.filter((held) => !files.some(({ name }) => name === held.name)), ...(await holdAll(files))]);
  const names = value.map((file) => `${file.name} (${isLost(file) ? "choose it again" : byteSize(file.size)})`);
  return (
    <fieldset class="row drop" aria-label={label} onDrop={(event) => add(...(event.dataTransfer?.files ?? []))}>
      <OpenButton label={label} multiple onFile={add} />
      <span class="muted grow">{value.length > 0 ? list(names, 4) : hint}</span>
      {value.length > 0 && (
        <button type="button" onClick={() => onChange([])}>
          Remove
        </button>
      )}
    </fieldset>
  );
}

export function PasteOrDrop({
  label,
  placeholder,
  value,
  onChange,
}: {
  label: string;
  placeholder: string;
  value: Given;
  onChange(value: Given): void;
}): VNode {
  const id = useId();
  const replaced = typeof value === "string" ? value : (value.replaced ?? "");
  const choose = async (file: File): Promise<void> => onChange({ ...(await hold(file)), replaced });
  const write = (text: string): void => void (text.length > LARGE_PASTE ? choose(pastedFile(text)) : onChange(text));
  const drop = (event: DragEvent): void => {
    const file = event.dataTransfer?.files[0];
    if (file) void choose(file);
  };
  const paste = (event: ClipboardEvent): void => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const { value: typed, selectionStart, selectionEnd } = event.currentTarget as HTMLTextAreaElement;
    if (text.length <= LARGE_PASTE) return;
    event.preventDefault();
    write(typed.slice(0, selectionStart) + text + typed.slice(selectionEnd));
  };
  const isFile = typeof value !== "string";
  const undoHandlers = useUndo<Given>(value, onChange, isFile ? [replaced] : []);
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea
        {...VERBATIM}
        {...undoHandlers}
        id={id}
        rows={isFile ? 2 : 5}
        value={isFile ? "" : value}
        placeholder={isFile ? "Paste or drop here to replace the file" : placeholder}
        onInput={({ currentTarget }) => write(currentTarget.value)}
        onDrop={drop}
        onPaste={paste}
      />
      <div class="row">
        <OpenButton label="Choose a file" onFile={choose} />
        <span class="muted">
          {!isFile
            ? "or paste or drop one above"
            : isLost(value)
              ? `Choose ${value.name} again`
              : `Using ${value.name} (${byteSize(value.size)})`}
        </span>
        {isFile && (
          <button type="button" onClick={() => onChange(replaced)}>
            Remove
          </button>
        )}
      </div>
    </div>
  );
}
