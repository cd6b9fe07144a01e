import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../core/errors.ts";
import { capitalise } from "../core/text.ts";
import { useWorkspace } from "./hooks.ts";
import { bringBack, change } from "./model/history.ts";
import { loadedFile } from "./model/rules-file.ts";
import { fromFragment } from "./model/share.ts";
import { update } from "./model/store.ts";
import type { Workspace } from "./model/workspace.ts";
import type { ViewName } from "./navigation.ts";
import { Problem } from "./parts/status.tsx";
import { AuditView } from "./views/audit.tsx";
import { CompareView } from "./views/compare.tsx";
import { GenerateView } from "./views/generate.tsx";
import { LogsView } from "./views/logs.tsx";
import { PageView } from "./views/page.tsx";
import { SitemapView } from "./views/sitemap.tsx";
import { TestView } from "./views/test.tsx";

const VIEWS: Record<ViewName, [question: string, view: (workspace: Workspace) => VNode]> = {
  test: ["May this crawler fetch this URL?", TestView],
  compare: ["What does this edit change?", CompareView],
  generate: ["Write a robots.txt that does what you mean", GenerateView],
  page: ["Can this page be indexed?", PageView],
  sitemap: ["Is every page in the sitemap allowed?", SitemapView],
  audit: ["What keeps this site out of search?", AuditView],
  logs: ["Who really crawled, and did they obey?", LogsView],
};

const VIEW_NAMES = Object.keys(VIEWS) as ViewName[];

function viewInAddress(): ViewName {
  return VIEW_NAMES.find((name) => location.hash === `#${name}`) ?? "test";
}

/** Removes the share link from the address bar once opened, or reload and Back would reopen it over later work. */
async function openSharedLink(): Promise<void> {
  const shared = await fromFragment(location.hash);
  if (!shared) return;
  const rules = loadedFile("shared", shared.rules);
  history.replaceState(null, "", "#test");
  update({ url: shared.url, crawler: shared.crawler });
  change({ rules, before: rules });
}

export function App(): VNode {
  const workspace = useWorkspace();
  const [view, setView] = useState(viewInAddress);
  const [problem, setProblem] = useState<string | null>(null);
  useEffect(() => {
    const follow = (): void => {
      setView(viewInAddress());
      setProblem(null);
      openSharedLink().catch((error) => setProblem(messageOf(error)));
    };
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  useLayoutEffect(() => scrollTo(0, 0), [view]);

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
            <button type="button" onClick={bringBack}>
              Bring them back
            </button>
            <button type="button" onClick={() => update({ replaced: null })}>
              Dismiss
            </button>
          </div>
        )}
        <View {...workspace} />
      </main>
      <footer>
        What you paste or open stays in this browser. The server stores nothing. <a href="licences.txt">Licences</a>
      </footer>
    </>
  );
}
