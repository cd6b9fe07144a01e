import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { factsOf } from "../model/rules-file.ts";
import { toFragment } from "../model/share.ts";
import type { Workspace } from "../model/workspace.ts";
import { CopyButton } from "./transfer.tsx";

export function ShareLink({ workspace: { url, crawler, rules } }: { workspace: Workspace }): VNode {
  const [link, setLink] = useState("");
  useEffect(() => setLink(""), [url, crawler, rules]);
  const makeLink = async (): Promise<string> => {
    const href = location.origin + location.pathname + (await toFragment({ url, crawler, rules: factsOf(rules) }));
    setLink(href);
    return href;
  };
  return (
    <>
      <CopyButton label="Copy share link" text={makeLink} />
      {link && (
        <input
          class="whole-row"
          type="text"
          readOnly
          aria-label="Share link"
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
    </>
  );
}
