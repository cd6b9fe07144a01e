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

/** What one job, or one gate, keeps of the sites that it has met. */
export const CACHE_LIMITS = {
  /** Files kept ready to judge, and the lines in all of them. A line takes some 400 bytes. */
  origins: 1000,
  lines: 300_000,
  /** Facts as JSON, and older ones compressed. */
  factChars: 33_554_432,
  packedBytes: 268_435_456,
  /** The largest fact that is worth compressing. It holds a whole robots.txt. */
  packedChars: 1_048_576,
  /** The files that say something of our own requests. */
  termsChars: 8_388_608,
} as const;

/** Places that one finding lists. The rest are counted. */
export const LISTED_OCCURRENCES = 1000;

export const FETCH_LIMITS = {
  timeoutMs: 8000,
  /** A download earns one more second for each such amount that arrives: a large file finishes, a drip does not. */
  bytesPerExtraSecond: 131_072,
  headerBytes: 262_144,
  perHost: 4,
  /** Sites that one job waits for at a time. */
  sites: 32,
  retries: 2,
  retryAfterMs: 30_000,
  /** A longer Crawl-delay is taken as a refusal. */
  crawlDelaySeconds: 120,
  /** Requests a second. */
  lowestRate: 0.001,
} as const;

export const PAGE_LIMITS = {
  /** Googlebot's "2 MB", taken at its larger reading. It holds for each script and stylesheet too. */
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
  /** A zip or xlsx file is held packed, and a workbook's shared text unpacked. Its sheets stream. */
  archiveBytes: 104_857_600,
  unpackedArchiveBytes: 2_147_483_648,
  sharedStringBytes: 268_435_456,
  columns: 1000,
  origins: 100_000,
  /** Rows that are read ahead, to find the site that most are on and to fetch several sites at once. */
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
  /** The share of those that may be page, sitemap and audit jobs. */
  heavyShare: 1 / 16,
  /** And the share of these that one client may hold. */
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
  /** URLs that one crawl remembers, and the characters in all those of them that are longer than `longUrl`. */
  known: 2_000_000,
  longUrl: 250,
  longChars: 25_000_000,
  /** Pages under way. */
  atOnce: 16,
  /** Pages that are chosen ahead of the one to be judged next, and by how many that grows with each page judged. */
  lookahead: 256,
  lookaheadPerPage: 8,
  /** What the links of pages that wait for their turn may come to, and what one link costs beside its characters. */
  heldChars: 16_000_000,
  linkChars: 100,
  /** The share of the pages that one kind of variation with nothing new may take, and the least that this comes to. */
  endlessShare: 0.1,
  endlessPages: 20,
  /** After so many failures in a row, a page that worked is asked for again. */
  failures: 12,
  /** Pages that link to a page, as a result lists them. */
  linkedFrom: 50,
} as const;

export const SNAPSHOT_CHARS = 1_073_741_824;
export const FOLDER_FILES = 1_000_000;

export const RENDER_LIMITS = {
  /** For one page. Its frames have as many requests and bytes again. */
  timeMs: 15_000,
  requests: 200,
  bytes: 33_554_432,
  /** For how long a page's frames are waited for. */
  frameMs: 5000,
  /** The page's own clock is run this far ahead, so that what its timers do is seen, and further while it has no content. */
  clockMs: 5000,
  longestClockMs: 20_000,
  /** Pixels. Google stretches its viewport, so that what waits to be scrolled to is drawn. */
  viewportHeight: 12_000,
  errors: 20,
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
