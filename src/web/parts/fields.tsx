import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import { crawlers } from "../../crawlers/registry.ts";
import { switchOf } from "../model/store.ts";
import { useUndo } from "../undo.ts";

interface FieldProps<T> {
  label: string;
  value: T;
  onChange(value: T): void;
}

/** Turns off the browser's typing aids, which would corrupt URLs, paths and names. */
export const VERBATIM = { autocapitalize: "off", autocomplete: "off", spellcheck: false } as const;

export function TextField({
  label,
  value,
  onChange,
  placeholder,
  lines,
  suggestions,
}: FieldProps<string> & { placeholder?: string; lines?: number; suggestions?: readonly string[] }): VNode {
  const id = useId();
  const shared = {
    ...VERBATIM,
    ...useUndo(value, onChange),
    id,
    value,
    placeholder,
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {lines ? (
        <textarea {...shared} rows={lines} />
      ) : (
        <input {...shared} type="text" list={suggestions && `${id}-list`} />
      )}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      )}
    </div>
  );
}

export const CRAWLER_NAMES = crawlers.map(({ name }) => name);

export function SelectField<T extends string>({
  label,
  value,
  onChange,
  options,
}: FieldProps<T> & { options: readonly (readonly [T, string])[] }): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Checkbox({ label, value, onChange }: FieldProps<boolean>): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

export function Card({
  title,
  aside,
  children,
}: {
  title?: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="card">
      {title && (
        <div class="row">
          <h2>{title}</h2>
          {aside}
        </div>
      )}
      {children}
    </section>
  );
}

export function Drawer({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = switchOf(title);
  return (
    <details class="card" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && <div class="stack">{children}</div>}
    </details>
  );
}
