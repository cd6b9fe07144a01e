import type { ComponentChildren, VNode } from "preact";
import { ROBOTS_LIMITS } from "../../core/limits.ts";
import { chunksOfStream } from "../../core/streams.ts";
import { byteSize, printable } from "../../core/text.ts";
import type { Tone } from "../../report/blocks.ts";
import { sourceBlocks } from "../../report/source.ts";
import { toBytes } from "../../robots/bytes.ts";
import { readRobotsBytes } from "../../site/robots-facts.ts";
import { infoOf } from "../../site/source.ts";
import type { Highlight } from "../editor/colouring.ts";
import { type EditKind, Editor, type Marker } from "../editor/editor.tsx";
import { change, redo, type, undo } from "../model/history.ts";
import { hasContent, isCut, isEdited, loadedText, localFile, type RulesFile, siteOf } from "../model/rules-file.ts";
import { workspace } from "../model/store.ts";
import type { Sides } from "../model/workspace.ts";
import { Card } from "./fields.tsx";
import { Report } from "./report.tsx";
import { download, OpenButton } from "./transfer.tsx";

interface Props {
  title: string;
  side: keyof Sides;
  highlight?: Highlight | null;
  markers?: readonly Marker[];
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

function badgeFor(file: RulesFile): [Tone, string] {
  const { name, state } = infoOf(file.loaded);
  if (file.kind === "pasted") return ["warn", "Your text, not a live file"];
  if (isEdited(file))
    return ["warn", file.kind === "live" ? "Edited: no longer the live file" : "Edited draft, not a live file"];
  if (file.kind === "live") return state === "rules" ? ["good", "Live file"] : ["warn", "No file was read"];
  const names = {
    example: "Example",
    file: name,
    shared: "From a shared link, not a live file",
    generated: "Generated, not yet live",
  };
  return ["muted", names[file.kind]];
}

/** The status of the fetch, shown until the file is edited. */
export function LiveStatus({ file }: { file: RulesFile }): VNode | null {
  return file.loaded.kind !== "given" && !isEdited(file) ? <Report blocks={sourceBlocks(infoOf(file.loaded))} /> : null;
}

function edit(side: keyof Sides, text: string, how: EditKind): void {
  const file = how === "replaced" ? localFile("pasted", "your text", text) : { ...workspace()[side], text };
  if (how === "typed") type(side, file);
  else change({ [side]: file });
}

/** An editor, with where its text came from. */
export function RulesCard({ title, side, highlight, markers, actions, children }: Props): VNode {
  const { [side]: file, past, future } = workspace();
  const [tone, badge] = badgeFor(file);
  const site = file.kind === "example" ? null : siteOf(file);
  const open = async (opened: File): Promise<void> =>
    change({ [side]: localFile("file", opened.name, await readRobotsBytes(chunksOfStream(opened.stream()))) });
  // Opens a dropped file. By default the editor would insert it into the text.
  const drop = (event: DragEvent): void => {
    const dropped = event.dataTransfer?.files[0];
    if (!dropped) return;
    event.preventDefault();
    event.stopPropagation();
    void open(dropped);
  };
  const aside = (
    <>
      <span class={`badge is-${tone}`}>{printable(badge)}</span>
      {site && <span class="muted small">for {site}</span>}
    </>
  );
  return (
    <Card title={title} aside={aside}>
      {children}
      {isCut(file) && (
        <p class="notice is-warn">
          The file is over {byteSize(ROBOTS_LIMITS.bytes)}. Only the part that Google reads is here, so do not publish
          this text. Once you shorten the real file, rules from the missing part will start to count.
        </p>
      )}
      <div onDropCapture={drop}>
        <Editor
          label={title}
          text={file.text}
          onChange={(text, how) => edit(side, text, how)}
          highlight={highlight}
          markers={markers}
        />
      </div>
      <div class="row">
        <OpenButton label="Open file" onFile={open} />
        {!isCut(file) && file.text !== "" && hasContent(file) && (
          <button type="button" onClick={() => download("robots.txt", toBytes(file.text))}>
            Download
          </button>
        )}
        {side === "rules" && past.length + future.length > 0 && (
          <>
            <button type="button" disabled={past.length === 0} onClick={undo}>
              Undo
            </button>
            <button type="button" disabled={future.length === 0} onClick={redo}>
              Redo
            </button>
          </>
        )}
        {isEdited(file) && file.kind !== "pasted" && (
          <button type="button" onClick={() => change({ [side]: { ...file, text: loadedText(file.loaded) } })}>
            Undo edits
          </button>
        )}
        {actions}
      </div>
    </Card>
  );
}
