// Every limit in the product. docs/limits.md lists them for users.

export const KIB = 1024;
export const MIB = 1_048_576;

export const ROBOTS_LIMITS = {
  /** Google reads this much of a file, and of a line. */
  bytes: 512_000,
  lineBytes: 16_663,
  /** Google counts one more redirect as a 404. */
  redirects: 5,
  /** Steps for one proof job; a step costs about as much as comparing a few characters. */
  proofSteps: 150_000_000,
} as const;

/** Cache sizes for one job or one gate. */
export const CACHE_LIMITS = {
  /** Compiled robots.txt files, and their total lines. A line takes about 400 bytes. */
  origins: 1000,
  lines: 300_000,
  /** Recent facts, kept as JSON, and older facts, kept compressed. */
  factChars: 33_554_432,
  packedBytes: 268_435_456,
  /** The largest fact that is worth compressing; enough for a whole robots.txt. */
  packedChars: 1_048_576,
  /** Total size of the cached robots.txt files that may restrict canicrawl's own requests. */
  ownRulesChars: 8_388_608,
} as const;

/** Places that one finding lists. The rest are counted. */
export const LISTED_OCCURRENCES = 1000;

export const FETCH_LIMITS = {
  timeoutMs: 8000,
  /** Each such amount received adds a second to the timeout, so large files finish but a trickle times out. */
  bytesPerExtraSecond: 131_072,
  headerBytes: 262_144,
  perHost: 4,
  /** Sites that one job fetches from concurrently. */
  sites: 32,
  retries: 2,
  retryAfterMs: 30_000,
  /** A longer Crawl-delay is taken as a refusal. */
  crawlDelaySeconds: 120,
  /** Requests a second. */
  lowestRate: 0.001,
} as const;

export const PAGE_LIMITS = {
  /** Googlebot's "2 MB", read as 2 MiB. It also applies to each script and stylesheet. */
  bytes: 2_097_152,
  redirects: 10,
  depth: 1024,
  elements: 1_000_000,
  attributes: 1000,
  /** Elements kept as evidence: meta, link, script, img and the like. */
  keptElements: 100_000,
  resourceOrigins: 20,
  /** URLs in one run of the page check. */
  urls: 100_000,
} as const;

export const SITEMAP_LIMITS = {
  /** The protocol's limits for one file. */
  entries: 50_000,
  newsEntries: 1000,
  bytes: 52_428_800,
  locLength: 2047,
  /** Reading goes on past the protocol's limit, so that an oversized file is still checked, up to here. */
  readBytes: 268_435_456,
  /** One text, comment or tag, which an XML parser must hold whole. */
  tokenChars: 4_194_304,
  xmlDepth: 64,
  entryTags: 50_000,
  indexDepth: 3,
  files: 2000,
  totalUrls: 5_000_000,
  /** Listed URLs that get the page check, unless told otherwise. */
  pages: 50,
} as const;

export const LIST_LIMITS = {
  rowChars: 1_048_576,
  /** A zip or xlsx file is held in memory compressed, and its shared strings unpacked. Sheets are streamed. */
  archiveBytes: 104_857_600,
  unpackedArchiveBytes: 2_147_483_648,
  sharedStringBytes: 268_435_456,
  columns: 1000,
  origins: 100_000,
  /** Rows read ahead, to find the most common origin and to fetch from several sites at once. */
  windowRows: 20_000,
  /** The web page keeps every result, to filter and export. */
  pageRows: 1_000_000,
  /** Skipped rows that are listed one by one; the rest are counted. */
  listedSkips: 10_000,
} as const;

/** Past `freeBytes`, gzip data may unpack to `ratio` times its size. Real lists and sitemaps stay under 60. */
export const GZIP_LIMITS = { freeBytes: 16_777_216, ratio: 200 } as const;

export const CONFIG_BYTES = 1_048_576;

export const SERVER_LIMITS = {
  bodyBytes: 65_536,
  /** For a client to send its whole request. */
  requestMs: 10_000,
  /** For running jobs to finish once the server is told to stop. */
  graceMs: 2000,
  requestsPerMinute: 60,
  trackedClients: 50_000,
  jobs: 256,
  /** The share of `jobs` that may be page, sitemap and audit jobs. */
  heavyShare: 1 / 16,
  /** The share of those heavy jobs that one client may run. */
  clientShare: 1 / 4,
  fetchesPerJob: 300,
  bytesPerJob: 104_857_600,
  urlsPerJob: 250_000,
  jobSeconds: 60,
  /** For a job that is out of time to report what it has. */
  reportMs: 3000,
  pagesPerJob: 50,
} as const;

export const GATE_LIMITS = {
  minAgeMs: 60_000,
  maxAgeMs: 86_400_000,
  lastGoodMs: 2_592_000_000,
  maxRetryMs: 3_600_000,
} as const;

export const CRAWL_LIMITS = {
  pages: 500,
  /** URLs that one crawl remembers. `longChars` caps the total length of those longer than `longUrl`. */
  known: 2_000_000,
  longUrl: 250,
  longChars: 25_000_000,
  /** Pages fetched concurrently. */
  atOnce: 16,
  /** The most pages queued ahead of the next one to be judged, and how much the queue grows per judged page. */
  lookahead: 256,
  lookaheadPerPage: 8,
  /** Total size of the links in pages that wait to be judged, and the overhead counted for each link. */
  heldChars: 16_000_000,
  linkChars: 100,
  /** The share of the page budget for one kind of URL variation with no new content, and its minimum in pages. */
  endlessShare: 0.1,
  endlessPages: 20,
  /** After so many failures in a row, a page that worked is asked for again. */
  failures: 12,
  /** Sections in which a page is asked for under Googlebot's name, usually and under a Crawl-delay. */
  sections: 10,
  sectionsWithDelay: 2,
  /** Stylesheets and scripts that are asked for, usually and under a Crawl-delay. */
  resources: 100,
  resourcesWithDelay: 5,
  /** URLs that only a sitemap's hreflang links name, and that are asked for. */
  alternates: 20,
  /** Referring pages that a result lists for each page. */
  linkedFrom: 50,
} as const;

export const SNAPSHOT_CHARS = 1_073_741_824;
export const FOLDER_FILES = 1_000_000;

export const HOST_LIMITS = {
  /** The redirects of an earlier build that a comparison asks the later one for. */
  comparedRedirects: 1000,
  /** One file of rules or configuration. */
  fileBytes: 33_554_432,
  /** Matching one URL against all the rules. */
  matchMs: 2000,
} as const;

export const RENDER_LIMITS = {
  /** Limits for one page. Its frames get a separate budget of requests and bytes, of the same size. */
  timeMs: 15_000,
  requests: 200,
  bytes: 33_554_432,
  /** How long to wait for a page's frames. */
  frameMs: 5000,
  /** How far the page's clock is advanced so that its timers fire, and the maximum while it has no content. */
  clockMs: 5000,
  longestClockMs: 20_000,
  /** Pixels. Google uses a very tall viewport, so that lazy-loaded content is rendered. */
  viewportHeight: 12_000,
  errors: 20,
  /** How many of the files that a page loaded are asked for again under a crawler's name. */
  byName: { stylesheets: 5, data: 15, scripts: 60 },
  /** Pages beyond the sample that are rendered because they load a script that it did not. */
  forNewScripts: 20,
  pagesAtOnce: 4,
  /** Scripts and pages that one job keeps for the browser. */
  keptBytes: 67_108_864,
} as const;

export const WATCH_LIMITS = {
  pages: 50,
  /** The waits before a failure is tried again. */
  retryMs: [1000, 3000],
  sitesAtOnce: 8,
  sites: 10_000,
  /** Earlier states that are kept for each site. */
  states: 30,
} as const;

export const LOG_LIMITS = {
  /** Bots with a row of their own. */
  crawlers: 500,
  /** Sections, parameters or hosts that are counted exactly. */
  keys: 2000,
  agentChars: 1000,
  /** User-Agent strings, and clients' addresses, that are remembered. */
  agents: 20_000,
  addresses: 100_000,
  /** Addresses of one operator's crawlers that are looked up in DNS. */
  lookups: 5000,
  lookupsAtOnce: 16,
  listBytes: 16_777_216,
  listedSkips: 100,
} as const;
