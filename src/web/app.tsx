import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../core/errors.ts";
import { capitalise } from "../core/text.ts";
import { storeDraft, storedDraft } from "./draft-store.ts";
import { Problem } from "./parts/status.tsx";
import { EXAMPLE_BEFORE, EXAMPLE_FILE, EXAMPLE_URL, localFile } from "./rules-file.ts";
import { fromFragment } from "./share.ts";
import { AuditView } from "./views/audit.tsx";
import { CompareView } from "./views/compare.tsx";
import { GenerateView } from "./views/generate.tsx";
import { PageView } from "./views/page.tsx";
import { SitemapView } from "./views/sitemap.tsx";
import { TestView } from "./views/test.tsx";
import type { ViewName, ViewProps, Workspace } from "./workspace.ts";
import { updated } from "./workspace.ts";

const VIEWS: Record<ViewName, [question: string, view: (props: ViewProps) => VNode]> = {
  test: ["May this crawler fetch this URL?", TestView],
  compare: ["What does this edit change?", CompareView],
  generate: ["Write a robots.txt that does what you mean", GenerateView],
  page: ["Can this page be indexed?", PageView],
  sitemap: ["Is every page in the sitemap allowed?", SitemapView],
  audit: ["What keeps this site out of search?", AuditView],
};

const VIEW_NAMES = Object.keys(VIEWS) as ViewName[];

const draftAtStart = storedDraft();

function viewInAddress(): ViewName {
  return VIEW_NAMES.find((name) => location.hash === `#${name}`) ?? "test";
}

export function App(): VNode {
  const [view, setView] = useState(viewInAddress);
  const [problem, setProblem] = useState<string | null>(null);
  const [workspace, setWorkspace] = useState<Workspace>({
    url: EXAMPLE_URL,
    crawler: "Googlebot",
    rules: EXAMPLE_FILE,
    before: EXAMPLE_BEFORE,
    ...draftAtStart,
  });
  // Not after the next paint, or a reload right after a key would store the text from before it.
  useLayoutEffect(() => {
    const store = (): void => storeDraft(workspace);
    addEventListener("pagehide", store);
    return () => removeEventListener("pagehide", store);
  }, [workspace]);
  const update = (changes: Partial<Workspace>): void => setWorkspace((current) => updated(current, changes));

  useEffect(() => {
    let opened = "";
    const follow = async (): Promise<void> => {
      setView(viewInAddress());
      setProblem(null);
      // Going back to a link that is already open must not undo the edits made since.
      const fragment = location.hash;
      const shared =
        fragment === opened ? null : await fromFragment(fragment).catch((error) => setProblem(messageOf(error)));
      if (!shared) return;
      opened = fragment;
      const rules = localFile("shared", "the shared rules", shared.rules);
      update({ url: shared.url, crawler: shared.crawler, rules, before: rules });
    };
    void follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  const [question, View] = VIEWS[view];
  return (
    <>
      <header class="top">
        <a class="brand" href="#test">
          <img src="icon.svg" alt="" width="26" height="26" />
          canicrawl
        </a>
        <nav aria-label="Tools">
          {VIEW_NAMES.map((name) => (
            <a key={name} href={`#${name}`} aria-current={name === view ? "page" : undefined}>
              {capitalise(name)}
            </a>
          ))}
        </nav>
      </header>
      <main>
        <h1>{question}</h1>
        <Problem message={problem} />
        {workspace.replaced && (
          <div class="notice is-warn row" role="status">
            <span class="grow">Your edited rules were replaced.</span>
            <button type="button" onClick={() => update({ rules: workspace.replaced, replaced: undefined })}>
              Bring them back
            </button>
            <button type="button" onClick={() => update({ replaced: undefined })}>
              Dismiss
            </button>
          </div>
        )}
        <View workspace={workspace} update={update} open={(name) => location.assign(`#${name}`)} />
      </main>
      <footer>
        What you paste or open stays in this browser. The server stores nothing. <a href="licences.txt">Licences</a>
      </footer>
    </>
  );
}
