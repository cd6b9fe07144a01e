import type { VNode } from "preact";
import { toTypedTarget } from "../../core/site.ts";
import type { Audit } from "../../jobs/audit/audit.ts";
import { auditBlocks, auditPage } from "../../report/audit.ts";
import { runJob } from "../api.ts";
import { OutcomeCard, useOutcome } from "../parts/outcome.tsx";
import { SiteBar } from "../parts/site-bar.tsx";
import { fullUrl } from "../rules-file.ts";
import type { ViewProps } from "../workspace.ts";

export function AuditView({ workspace: { url, rules }, update }: ViewProps): VNode {
  const { job, outcome, start } = useOutcome("audit", [toTypedTarget(fullUrl(url, rules).trim())?.origin]);
  const run = (): void =>
    start(async (call) => {
      const audit = await runJob<Audit>("audit", { url: fullUrl(url, rules) }, call);
      return {
        blocks: auditBlocks(audit),
        download: {
          label: "Download report",
          name: `audit-${new URL(audit.site).hostname}.html`,
          content: auditPage(audit),
        },
      };
    });
  return (
    <>
      <SiteBar
        label="Site to audit"
        url={url}
        onUrl={(typed) => update({ url: typed })}
        action="Run audit"
        job={job}
        onSubmit={run}
      />
      <OutcomeCard
        outcome={outcome}
        hint="One report on robots.txt, crawler access, the www and http variants, the sitemaps and a sample of pages, with the most harmful findings first."
      />
    </>
  );
}
