import type { VNode } from "preact";
import type { RobotsFacts } from "../../site/robots-facts.ts";
import { factsOf, isExample, nameOf } from "../model/rules-file.ts";
import { switchOf, workspace } from "../model/store.ts";
import { Checkbox } from "./fields.tsx";

interface Carried {
  checkbox: VNode;
  robots: RobotsFacts | undefined;
  /** Inputs for `ask`, which change when the rules do. */
  inputs: string[];
}

/** A checkbox for applying the Test view's rules, and those rules while it is ticked. The example is never applied. */
export function carriedRules(label: string): Carried {
  const { rules } = workspace();
  const [isWanted, setWanted] = switchOf(label, true);
  const checkbox = isExample(rules) ? (
    <p class="muted small">To apply a robots.txt here, first fetch or paste it in the Test view.</p>
  ) : (
    <Checkbox label={`${label} (${nameOf(rules)})`} value={isWanted} onChange={setWanted} />
  );
  return isWanted && !isExample(rules)
    ? { checkbox, robots: factsOf(rules), inputs: [rules.id, rules.text] }
    : { checkbox, robots: undefined, inputs: ["", ""] };
}
