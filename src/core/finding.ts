export const SEVERITIES = ["error", "warning", "note"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** One of the places where a finding occurs. */
export interface Occurrence {
  /** The page, the listed URL or the resource. */
  url: string;
  line: number | null;
  message: string;
  /** The file that `line` is in, where that is not `url`. */
  file?: string;
}

/** A mistake, or a fact worth knowing, in a robots.txt, a page, a sitemap or a whole site. */
export interface Finding<Id extends string = string> {
  id: Id;
  severity: Severity;
  /** Null when the finding is about the whole file or its response. */
  line: number | null;
  message: string;
  /** What to do about it. */
  fix?: string;
  /** The verdict may be wrong, for example where Google's behaviour is undocumented. */
  uncertain?: true;
  /** Distinguishes findings with the same id. Only those with the same cause are merged. */
  cause?: string;
  /** The URL that `line` refers to, in a result that covers several files or pages. */
  url?: string;
  /** That URL's file on disk, when a folder is checked. */
  file?: string;
  /** The total number of occurrences. `occurrences` may list only the first ones. */
  count?: number;
  occurrences?: Occurrence[];
}

/** Problems with the same key are merged into one finding. */
export function foldKey({ id, severity, cause }: Pick<Finding, "id" | "severity" | "cause">): string {
  return `${id} ${severity} ${cause}`;
}

export function bySeverity(a: Pick<Finding, "severity">, b: Pick<Finding, "severity">): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

/** Whether any finding is at least as severe as `threshold`. */
export function reaches(findings: readonly Pick<Finding, "severity">[], threshold: Severity): boolean {
  return findings.some((finding) => bySeverity(finding, { severity: threshold }) <= 0);
}
