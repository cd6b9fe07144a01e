/** In the order that tables show them. */
export const PURPOSES = {
  search: "Search",
  "ai-search": "AI search",
  "ai-user": "AI assistants",
  "ai-training": "AI training",
  social: "Link previews",
  ads: "Advertising",
  seo: "SEO tools",
  archive: "Archives",
  other: "Other",
} as const;

export type Purpose = keyof typeof PURPOSES;

export interface Crawler {
  name: string;
  /** What tables call it, where the name would tell a site owner nothing. */
  label: string | null;
  operator: string | null;
  purpose: Purpose;
  /** In fallback order: the first that has a group is used, alone. */
  tokens: readonly string[];
  /** False for crawlers that ignore `User-agent: *`. */
  followsStar: boolean;
  /** Whether it obeys robots.txt, according to its operator. */
  obeys: "yes" | "partly" | "no" | "unknown";
  /** The token controls a use of content that another crawler fetched. */
  controlOnly: boolean;
  /** The token names a use, not a crawler: with no group of its own, the site has stated no preference. */
  preference: boolean;
  /** The preference token that it follows for the use of content, if the file does not name the crawler. */
  honours: string | null;
  /** False where its operator says that it crawls on when robots.txt answers with an error. */
  stopsOnFailure: boolean;
  /** How many days it may keep using a cached robots.txt. */
  cacheDays: number;
  /** Whether it honours Crawl-delay; null where no statement was found. */
  crawlDelay: boolean | null;
  /** Whether it is known to run a page's scripts. */
  runsScripts: boolean;
  /** Names that it answers to in robots meta tags and X-Robots-Tag, besides its own. */
  metaNames: readonly string[];
  /** Shown in the default table. */
  main: boolean;
  /** The operator's page; null where none was found. */
  docs: string | null;
  /** `primary` was checked against the operator's own page. */
  evidence: "primary" | "secondary" | "unverified";
  /** What a block on it does or does not cover. */
  note: string | null;
}

/** A crawler that behaves as RFC 9309 says, but for the `traits` given. */
export function defineCrawler(name: string, purpose: Purpose, traits: Partial<Crawler> = {}): Crawler {
  return {
    name,
    label: null,
    operator: null,
    purpose,
    tokens: [name],
    followsStar: true,
    obeys: "yes",
    controlOnly: false,
    preference: false,
    honours: null,
    stopsOnFailure: true,
    cacheDays: 1,
    crawlDelay: null,
    runsScripts: false,
    metaNames: [],
    main: false,
    docs: null,
    evidence: "primary",
    note: null,
    ...traits,
  };
}

export function runsNoScripts({ name }: Crawler): string {
  return `${name} is not known to run scripts.`;
}

/** Whether a site is found through it, in search or in AI answers. */
export function isSearch({ purpose }: Pick<Crawler, "purpose">): boolean {
  return purpose === "search" || purpose === "ai-search";
}
