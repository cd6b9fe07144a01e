// Phrases of the notices that a site shows in place of its content. They count only in a text of a sentence or two.

export const anyOf = (...phrases: RegExp[]): RegExp => new RegExp(phrases.map(({ source }) => source).join("|"), "iu");

const UNAVAILABLE = anyOf(
  /\b(?:is|are) (?:currently |temporarily )?(?:no longer |not |un)available(?: (?:right now|at (?:the moment|this time)|in your \w+|in (?:\w+ ){0,2}countries))?(?:[.!,]|$)/,
  /\b(?:this|the|that) \w+(?: \w+)? (?:has (?:been (?:removed|deleted|taken down|withdrawn|unpublished|suspended|deactivated)|expired)|was (?:removed|deleted))(?: by [^.]+)?(?:[.!,]| and |$)/,
  /\b(?:could not|couldn.t|cannot|can.t|failed to|unable to) (?:be (?:loaded|displayed|retrieved)|(?:load|fetch|retrieve|display)(?: th\w+)? (?:content|page|post|article|data|product)s?)\b/,
  /\b(?:content|page|post|article|data) failed to load\b|\berror (?:while )?(?:loading|fetching)\b|\b(?:try again|check back) later\b/,
  /\bthis (?:entry|post|article|content) is only available in\b/,
  /\b(?:page|section) is (?:still |currently )?under construction\b|\bis no longer accepting applications\b/,
  /^(?:too many requests|rate limit exceeded)[.!]|^your browser is (?:not |no longer |un)supported/,
  /^(?:no such (?:record|post|article|item|entry)|invalid \w+ id|record not found)\W*$/,
  /\bnothing was found at this location\b|\b(?:page|post|article) you(?: are| were|.re) looking for\b|\bor never existed\b/,
  /\b(?:this|the) (?:page|post|article|story|listing|content)(?: you requested)? has (?:moved(?: to [^.]{1,40})?\W*$|ended\W*$|been (?:archived|unpublished)\b)/,
  /\b(?:are|is) (?:currently )?(?:performing|undergoing) (?:\w+ )?maintenance|^briefly unavailable for|^(?:site )?(?:under|down for) maintenance[.!]|\bbe back (?:online )?shortly/,
  /\byour (?:ip(?: address)?|request|access) (?:has been|was|is) (?:temporarily )?blocked|^quota exceeded\b|\bto display this content\b/,
  /(?:seite|inhalt) ist (?:\S+ )?nicht (?:erreichbar|verfügbar)|(?:page|contenu) (?:est )?(?:\S+ )?indisponible|contenido no (?:está )?disponible/,
  /\bthis (?:position|job|role|vacancy) has been filled|^(?:template part|block) has been deleted or is unavailable/,
  /nicht mehr verfügbar|konnte nicht geladen werden|versuchen sie es später|wir sind (?:bald|gleich|in kürze) wieder (?:\S+ ){0,2}(?:da|online|erreichbar)/,
  /n.est plus disponible|impossible de charger|réessayer plus tard/,
  /ya no está disponible|no se (?:ha podido|pudo) cargar|inténtalo (?:de nuevo )?más tarde/,
  /non è più disponibile|não está mais disponível|niet meer beschikbaar/,
);

const STUB = anyOf(
  /^no (?:content|data|description|text|information)(?: is)? (?:available|found|yet)\W*$|^nothing (?:here|to (?:see here|show|display))(?: yet)?\W*$/,
  /^(?:(?:content |page )?coming soon|todo|tbd|(?:add |enter )?(?:your )?(?:content|text) (?:goes )?here|this page (?:is )?intentionally left blank)\W*$/,
);

const GATE = anyOf(
  /\b(?:content|article|story|post|page) is (?:only )?(?:restricted|available|reserved|for|visible) (?:\w+ ){0,4}?(?:members|subscribers|logged.in|registered)/,
  /\b(?:log(?:ged)?|sign(?:ed)?)[ -]?(?:in|up)(?: or(?: \w+){1,3})? to (?:(?:view|see|access) (?:this|the (?:full|rest))|(?:read|unlock|(?:continue|keep) reading)\b(?! (?:\w+ )?comments))|\bsubscribe (?:\w+ )?to (?:read|(?:continue|keep) reading)/,
  /\bthis (?:content|article|post|page) is password.protected|\byour session (?:has )?(?:expired|timed out)/,
  /\b(?:allow|enable) (?:\w+ ){0,2}(?:location|notifications|camera)(?: \w+)? to (?:continue|view|read|see)\b/,
  /\bto (?:read|unlock) the (?:rest|full)\b[^.]{0,150}\b(?:become an?|subscribe|upgrade|(?:log|sign) ?(?:in|up))\b/,
  /\bto (?:view|read|access|see) .{1,150} you (?:must|need to) (?:purchase|subscribe|be an? (?:\w+ )?(?:member|subscriber))/,
  /\bto (?:view|read|access|see) (?:the rest of )?this \w+,? you (?:must|need to) (?:(?:log|sign) ?in|be (?:logged|signed) in)/,
  /\byou (?:(?:do not|don.t) have (?:permission|access)|are (?:un|not )authori[sz]ed) to (?:view|read|see|access) this/,
  /\bnur für (?:\S+ )?(?:mitglieder|abonnenten)|melden? (?:sie )?[sd]ich an, um (?:diesen|den|weiter)/,
  /réservée? aux (?:abonnés|membres)|(?:solo|exclusivo) para (?:suscriptores|miembros)|riservato (?:agli abbonati|ai membri)/,
  /\b(?:verify|prove|confirm) (?:that )?you(?: are|.re) (?:not a (?:ro)?bot|(?:a )?human)|\b(?:complete|solve) the (?:security check|captcha)/,
  /\b(?:(?:log|sign) ?in|(?:disable|turn off) your ad ?blocker|select your \w+|download (?:our|the) app) to (?:continue(?:\W*$| reading)|read this)|melden sie sich an, um fortzufahren/,
  /^(?:members|subscribers) only[.!]|\breached your (?:\w+ )?limit of (?:\w+ ){0,2}(?:articles|stories)|\bchecking your browser before|\byou are now in (?:line|the queue)\W/,
  /\bare you (?:over|at least) \d\d|\b(?:confirm|verify) your age|\blegal drinking age|\baccept (?:all |our )?cookies to (?:continue|view|read|see)/,
);

/** The words for waiting, as alternatives of a regular expression. */
export const WAITING =
  "loading|please wait|(?:just )?(?:one|a) moment|(?:wird )?geladen|lädt|laden|chargement(?: en cours)?|cargando|carregando|caricamento|ładowanie|загрузка|加载中|読み込み中|로딩";

const LOADING = anyOf(
  new RegExp(`^(?:(?:loading(?: \\p{L}+){1,2}|${WAITING})[\\s.,…!]*){1,2}$`, "u"),
  /^(?:please |you need to )?(?:enable|turn on) javascript (?:and cookies )?to [^.]{1,60}\.?$/,
  /^javascript (?:is required|must be enabled)\b|\b(?:site|page|app) (?:requires javascript|doesn.t work (?:properly )?without javascript)\b/,
  /^(?:re)?connecting(?: to [\w ]{1,30})?(?:\.\.\.|…)$/,
);

/** It only stands in for content that scripts are to fetch. */
export function saysLoading(text: string): boolean {
  return LOADING.test(text);
}

/** It says that the content is gone, or failed to load. */
export function saysUnavailable(text: string): boolean {
  return UNAVAILABLE.test(text);
}

/** It only holds the place of a text that was never written. */
export function isStub(text: string): boolean {
  return STUB.test(text);
}

/** It asks for a login, a subscription, an age, consent to cookies or proof of being human. */
export function asksForEntry(text: string): boolean {
  return GATE.test(text);
}
