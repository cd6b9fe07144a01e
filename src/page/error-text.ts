// Tells the text of an error from a page's own words. It counts only where it is the whole body.

import { anyOf } from "./notices.ts";

/** An error with its type, a product's or a template engine's error, and the messages of browsers and HTTP clients. */
const PROGRAM_ERROR = anyOf(
  /^(?:uncaught )?[\w.]*(?:error|exception): /,
  /^(?:liquid|graphql|api|http|sql|database|network|runtime|syntax|template)(?: syntax)? error(?: ?[(:!]|$)/,
  /^(?:\w+ )?error \(?#?\d+\)?: /,
  /^(?:\w+ )?e(?:conn[a-z]+|timedout|notfound|ai_again|noent|acces)\b|^40[13] (?:unauthorized|forbidden)\W*$/,
  /^(?:template|view|partial|layout)(?: \S+)? ?not ?found\b|^unable to render\b/,
  /^unresolved directive in \S+ - include::|^--8 ?-- +\S+$|^::: [\w.]+$/,
  /^(?:request failed with status|timeout of \d+ ?ms exceeded|networkerror when|(?:failed to fetch|fetch failed|load failed)\W*$)/,
  /^(?:unexpected (?:token [^\p{L}]|end of json)|failed to execute '|cannot (?:(?:read|set|destructure) propert|access '))/u,
  /^[\w$.()[\]]+ is (?:not (?:a function|a constructor|defined|iterable)|undefined)$/,
);

const TROUBLE = anyOf(
  /\b(?:errors?|exception|fail(?:ed|ure)|(?:went|gone|is) wrong|broken|missing|denied|refused|forbidden|invalid|unknown|undefined|unavailable|unreachable|timed? ?out|crashed|corrupt(?:ed)?|exceeded|exhausted|too many|(?:page|content) (?:may have|has) been (?:removed|deleted))\b/,
  /\b(?:(?:does|do)(?: not|n.t) exist|no longer exists|not (?:found|set|responding|configured)|no (?:text|content|such)|unable to|could(?: not|n.t)|can(?:not|.t) (?:connect|find|open|be found)|(?:a|technical) (?:problem|glitch|difficulties|issues?)|having trouble)\b/,
  /\b(?:fehler|fehlgeschlagen|erreur|échec|errore|erro|fout|błąd)\b|ошибка|エラー|错误|오류/,
);
const MACHINERY = anyOf(
  /\b(?:(?:this|the|that|your) (?:page|article|link|content|request|url|template|file)|server|service is|database|(?:my|postgre)?sql\w*|query|connection|socket|api|backend|upstream|localhost|object reference|memory|our (?:end|side)|try again|(?:administrator|webmaster)|(?:at|on) line \d+|(?:table|column|relation) ['"`&]|(?:code|status):? ?\d+)/,
  /\b(?:datenbank|aufgetreten|serveur|survenue|s.est produite|servidor|ha ocurrido|se ha producido|ocorreu|si è verificato|opgetreden|wystąpił)|произошла|発生しました|发生|발생/,
);
const RETRY = /\b(?:please|you) (?:try again|retry|check back)\b|\btry again (?:later|in a|shortly)/i;
const SHORT_HEADING = 4;
/** A manual says when or why something fails. */
const EXPLAINS =
  /\b(?:if|when(?:ever)?|unless|whether|returns?|returned|raise[sd]|throws|indicates?|represents?|means|how to|fix(?:es|ed)|used (?:by|for|to|in))\b/i;

/** Whatever its wording, a sentence names trouble and explains nothing, and it names a part of the machinery or the text asks to try again. */
export function tellsOfFailure(text: string): boolean {
  const asksToRetry = RETRY.test(text);
  return text
    .split(/[.!] /)
    .some(
      (sentence) => TROUBLE.test(sentence) && (asksToRetry || MACHINERY.test(sentence)) && !EXPLAINS.test(sentence),
    );
}

/** "Error" alone reports one, and a longer heading is about one. */
export function isAboutTrouble(heading: string): boolean {
  return TROUBLE.test(heading) && heading.split(" ").length > SHORT_HEADING;
}

const TRACE_START = /^(?:traceback \(most|(?:(?:php )?fatal error: )?(?:uncaught )?[\w.\\]*(?:error|exception)\b)/i;
/** A frame of JavaScript, Java or .NET, of PHP, and of Python. */
const FRAME = /\bat [^ ]+ ?\([^()]*:\d+\)|\bat \S+:\d+:\d+|:line \d+|#\d+ \S+\(\d+\): |\bFile \S* ?\S+ ?, line \d+/;

export function isStackTrace(text: string): boolean {
  return TRACE_START.test(text) && FRAME.test(text.slice(0, 1000));
}

/** The start of an API's error in JSON, and in XML. */
const API_ERROR =
  /^(?:\s|<(?:div|p|article|section|main|\?xml)\b[^<>]{0,300}>){0,20}(?:\[?\{[^<]{0,300}?(?:"|&quot;)(?:errors?|error_?code|message|exception)(?:"|&quot;) ?:|<Error>\s*<Code>)/i;

/** Whether this markup starts with one, as it came. A manual quotes one as code. */
export function isApiError(body: string): boolean {
  return API_ERROR.test(body);
}

export function isProgramError(text: string): boolean {
  return PROGRAM_ERROR.test(text);
}
