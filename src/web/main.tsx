import { render } from "preact";
import { REPORT_STYLE } from "../report/style.ts";
import { takeKey } from "./api.ts";
import { App } from "./app.tsx";
import { redo, undo } from "./model/history.ts";
import { directionOf } from "./undo.ts";
import "./styles/layout.css";
import "./styles/controls.css";
import "./styles/editor.css";

const reportStyle = new CSSStyleSheet();
reportStyle.replaceSync(REPORT_STYLE);
document.adoptedStyleSheets = [reportStyle];

takeKey();
addEventListener("hashchange", takeKey);
// A file dropped beside its target would replace the page, and lose the draft.
for (const name of ["dragover", "drop"]) {
  addEventListener(
    name,
    (event) => (event as DragEvent).dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
}

// Outside text fields, the undo and redo keys act on the rules. The browser's own undo could alter an unseen field.
addEventListener("keydown", (event) => {
  const direction = directionOf(event);
  if (!direction || (event.target as Element).matches("input[type=text], textarea")) return;
  event.preventDefault();
  if (document.querySelector(".editor")) (direction === "redo" ? redo : undo)();
});

const root = document.getElementById("app");
if (root) {
  root.replaceChildren();
  render(<App />, root);
}
