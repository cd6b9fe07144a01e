// Parses dates in common written formats. `Date.parse` is too lenient: it accepts "50" and 30 February.

export type DateOrder = "day-first" | "month-first";

export interface WrittenDate {
  /** YYYY-MM-DD. */
  day: string;
  /** hh:mm:ss, if a time was written. */
  time: string | null;
  /** Z or ±hh:mm, if a zone was written. */
  zone: string | null;
}

export const DAY_MS = 86_400_000;

const MONTH_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl"];
/** RFC 822, section 5.1. */
const ZONES = new Map(
  Object.entries({ z: 0, ut: 0, utc: 0, gmt: 0, edt: 4, est: 5, cdt: 5, cst: 6, mdt: 6, mst: 7, pdt: 7, pst: 8 }),
);

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? */;
const TIME =
  /(?:t|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? *([ap]m)? *(?:([a-z]{1,4})|(?:gmt|utc)?([+-]\d\d):?(\d\d)?)?$/;
const YEAR_FIRST = /^(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d\d)(\d\d))$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de )?([a-zà-ü]{3,10})\.?,?[ -](?:de )?(\d{4}|\d\d)$/;
/** As C's asctime and the date command write it, with the year last. */
const YEAR_AFTER_TIME = /^([a-z]{3} \d\d?)( \d\d:\d\d:\d\d(?: \S+)?)( \d{4})$/;
const NAME_THEN_DAY = /^([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/;

function two(value: number): string {
  return String(value).padStart(2, "0");
}

function calendarDay(yearText = "", month = 0, day = 0): string | null {
  const short = Number(yearText);
  const year = yearText.length > 2 ? short : short + (short < 70 ? 2000 : 1900);
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = year >= 1000 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? `${year}-${two(month)}-${two(day)}` : null;
}

let monthNames: string[][] | undefined;

/** The month (1 to 12) for a name or its prefix; 0 if it is unknown, or ambiguous across the languages. */
function monthNumber(name = ""): number {
  monthNames ??= Array.from({ length: 12 }, (_, month) =>
    MONTH_LANGUAGES.map((language) =>
      new Date(2000, month, 15).toLocaleString(language, { month: "long" }).toLowerCase(),
    ),
  );
  const [only = 0, other] = monthNames.flatMap((names, month) =>
    names.some((each) => each.startsWith(name)) ? [month + 1] : [],
  );
  return other ? 0 : only;
}

/** Every day that the text can mean. */
function readDays(text: string, order: DateOrder | undefined): (string | null)[] {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return [calendarDay(parts[1], Number(parts[2] ?? parts[4]), Number(parts[3] ?? parts[5]))];
  parts = DAY_THEN_NAME.exec(text);
  if (parts) return [calendarDay(parts[3], monthNumber(parts[2]), Number(parts[1]))];
  parts = NAME_THEN_DAY.exec(text);
  if (parts) return [calendarDay(parts[3], monthNumber(parts[1]), Number(parts[2]))];
  parts = YEAR_LAST.exec(text);
  if (!parts) return [];
  const [, first, separator, second, year] = parts;
  const dayFirst = calendarDay(year, Number(second), Number(first));
  const monthFirst = calendarDay(year, Number(first), Number(second));
  // Where dates are written with dots, the day comes first.
  const known = order ?? (separator === "." ? "day-first" : undefined);
  if (known) return [known === "day-first" ? dayFirst : monthFirst];
  return [dayFirst, monthFirst];
}

function readTime(parts: RegExpExecArray): Pick<WrittenDate, "time" | "zone"> | null {
  const [, hours, minutes, seconds = "00", half, zoneName, zoneHours, zoneMinutes = "00"] = parts;
  const hour = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours);
  if (hour > 23 || Number(minutes) > 59 || Number(seconds) > 59) return null;
  if (Math.abs(Number(zoneHours ?? 0)) > 14 || Number(zoneMinutes) > 59) return null;
  const behind = ZONES.get(zoneName ?? "");
  const named = behind === undefined ? null : behind === 0 ? "Z" : `-${two(behind)}:00`;
  return { time: `${two(hour)}:${minutes}:${seconds}`, zone: zoneHours ? `${zoneHours}:${zoneMinutes}` : named };
}

/** Returns `ambiguous` for a date such as 01/02/2024 when no order is given. */
export function readDate(written: string, order?: DateOrder): WrittenDate | "ambiguous" | null {
  if (written.length > 80) return null;
  const text = written
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(WEEKDAY, "")
    .replace(YEAR_AFTER_TIME, "$1$3$2");
  const timeParts = TIME.exec(text);
  const clock = timeParts ? readTime(timeParts) : { time: null, zone: null };
  const [day, other] = new Set(readDays(text.slice(0, timeParts?.index), order).filter((each) => each !== null));
  if (!clock || !day) return null;
  return other ? "ambiguous" : { day, ...clock };
}

/** Milliseconds since 1970. A missing time is midnight, and a missing zone UTC. */
export function timeOf({ day, time, zone }: WrittenDate): number {
  return Date.parse(`${day}T${time ?? "00:00:00"}${zone ?? "Z"}`);
}
