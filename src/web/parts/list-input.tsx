import type { VNode } from "preact";
import type { Choice, Choosable } from "../../core/errors.ts";
import { clip, printable } from "../../core/text.ts";
import { type Given, identityOf } from "../model/given.ts";
import { update, workspace } from "../model/store.ts";
import { type ListInput, NO_LIST } from "../model/workspace.ts";
import { PasteOrDrop } from "./transfer.tsx";

const TITLES: Partial<Record<Choosable, string>> = {
  column: "Column",
  sheet: "Sheet",
  origin: "Site",
  base: "Site",
  dates: "Dates",
  from: "Old URLs",
  to: "New URLs",
};

export function setList(changes: Partial<ListInput>): void {
  update({ list: { ...workspace().list, ...changes } });
}

export function answerList(option: Choosable, value: string): void {
  setList({ [option]: value });
}

export function listInputs({ given, ...answers }: ListInput): string[] {
  return [identityOf(given), JSON.stringify(answers)];
}

/** Sets the list. A new list resets the choices, such as the column, that were made for the previous one. */
function give(given: Given): void {
  const { list } = workspace();
  const isSameList = typeof given === "string" && typeof list.given === "string" && given !== "";
  setList(isSameList ? { given } : { ...NO_LIST, base: list.base, given });
}

export function ListField({ label, placeholder }: { label: string; placeholder: string }): VNode {
  const { list } = workspace();
  return (
    <>
      <PasteOrDrop label={label} placeholder={placeholder} value={list.given} onChange={give} />
      {(["sheet", "origin"] as const).map(
        (option) =>
          list[option] && (
            <div key={option} class="row">
              {TITLES[option]}: {printable(list[option])}
              <button type="button" onClick={() => setList({ [option]: "" })}>
                Choose again
              </button>
            </div>
          ),
      )}
    </>
  );
}

export interface Question {
  option: Choosable;
  choices: Choice[];
}

/** Asks what the command would take as an option. Each answer previews the rows as they would then be read. */
export function Choices({
  question,
  onChoose = answerList,
}: {
  question: Question | null | undefined;
  onChoose?(option: Choosable, value: string): void;
}): VNode | null {
  if (!question?.choices.length) return null;
  return (
    <fieldset class="choices">
      <legend>{TITLES[question.option]}: which is meant?</legend>
      {question.choices.map(({ value, label, preview }) => (
        <button key={value} type="button" onClick={() => onChoose(question.option, value)}>
          <b>{printable(label)}</b>
          {preview.map((row) => (
            <code key={row}>{printable(clip(row, 80))}</code>
          ))}
        </button>
      ))}
    </fieldset>
  );
}
