export const SEVERITIES = ["error", "warning", "note"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** A mistake, or a fact worth knowing, in a robots.txt, a page or a sitemap. */
export interface Finding {
  id: string;
  severity: Severity;
  /** Null when the finding is about the whole file or its response. */
  line: number | null;
  message: string;
  /** What to do about it. */
  fix?: string;
}

export function bySeverity(a: Finding, b: Finding): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

/** Whether any finding is at least as severe as `threshold`. */
export function reaches(findings: readonly Finding[], threshold: Severity): boolean {
  return findings.some(({ severity }) => SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold));
}
