// The usual ways of saying that a page is missing.

const LEAD = `(?:(?:o+ps|whoops|uh oh|oh no|hm+|sorry|we re sorry|hoppla|désolée?|lo sentimos|spiacenti|desculpe|helaas|o?ups|http|error|fehler|erreur|404|410) )*`;
const THING = `(?:(?:the|this|that) )?(?:requested )?(?:page|file|url|product|item|article|post|content|document|resource)(?: (?:that )?you (?:are|were|re) looking for| you requested)?`;
const PHRASES = [
  "404",
  `(?:${THING} )?(?:(?:is|was) )?not found`,
  `${THING} (?:does not exist|doesn t exist|no longer exists|(?:could not|couldn t|cannot|can t) be found|is missing|is gone)`,
  `(?:we )?(?:could not|couldn t|cannot|can t) find (?:${THING}|that)`,
  "no such page|nothing (?:was )?found|no posts matched your criteria|hier ist nichts",
  "(?:(?:die|der|das|diese[rs]?) )?(?:(?:von ihnen )?(?:angeforderte|gesuchte|gewünschte|aufgerufene) )?(?:seite|artikel|beitrag|produkt) (?:(?:wurde|konnte|kann) (?:leider )?nicht gefunden(?: werden)?|(?:existiert|gibt es) (?:leider )?nicht(?: mehr)?)",
  "(?:(?:seite|produkt|artikel|beitrag) )?nicht gefunden|(?:produit|article) (?:introuvable|non trouvé)",
  "(?:(?:la|cette) )?page (?:demandée |que vous (?:re)?cherchez )?(?:(?:est )?introuvable|(?:non|n a pas été) trouvée?|n existe (?:pas|plus))",
  "(?:(?:la|a|esta) )?página (?:solicitada |que (?:busca|buscas|estás buscando|(?:você )?procura) )?(?:ya )?(?:no|não) (?:existe|(?:foi |fue |se ha )?encontrad[ao]|se encuentra)",
  "no se (?:ha encontrado|encontró|pudo encontrar) la página(?: solicitada)?|(?:producto|produto) (?:no|não) encontrado",
  "(?:(?:la|questa) )?pagina (?:richiesta |che (?:cerchi|stai cercando) )?non (?:(?:è stata )?trovata|esiste)|prodotto non trovato",
  "(?:(?:de|deze) )?(?:(?:op)?gevraagde )?(?:pagina|product) (?:(?:is |kon |kan )?niet (?:worden )?gevonden(?: worden)?|bestaat niet(?: meer)?)",
  "nie znaleziono strony",
];
const TAIL =
  "(?: any ?more| or (?:it )?(?:has|has been|was) (?:moved|removed|deleted)| ou a été (?:déplacée|supprimée)| oder wurde (?:verschoben|entfernt))?";
const MISSING = new RegExp(`^${LEAD}(?:${PHRASES.join("|")})(?: error)?(?: 404)?${TAIL}$`);

/** For more languages: how their word for a page starts, and their words for not found. */
const PAGE_AND_MISSING: [page: RegExp, missing: RegExp][] = [
  [/sida/, /inte hittas|hittades inte|finns inte/],
  [/side/, /ikke (?:fundet|funnet|findes)|(?:findes|finnes|fant) ikke/],
  [/sivu|leh[te]/, /ei (?:löy|leitud)/],
  [/lapa|puslap/, /netika atrasta|nav atrasta|nerastas/],
  [
    /str[aáo]n/,
    /nenalezena|nebyla nalezena|nenájdená|sa nenašla|nie (?:została znaleziona|istnieje)|nije pronađena|ne najdem/,
  ],
  [/страниц|сторінк/, /не (?:найдена|существует|знайдено|е (?:намерена|открита|пронајдена))|није пронађена/],
  [/oldal/, /nem található/],
  [/p[aàá][gx]in/, /nu a fost găsită|no trobada|no s.ha trobat|non se atopou/],
  [/σελίδα/, /δεν? (?:βρέθηκε|υπάρχει)/],
  [/sayfa/, /bulunamad/],
  [/laman/, /tidak (?:ditemukan|dijumpai)/],
  [/trang/, /không (?:tìm thấy|tồn tại)/],
  [/หน้า/, /ไม่พบ/],
  [/صفح|برگه/, /غير موجودة|(?:پیدا|یافت) نشد/],
  [/עמוד|דף/, /לא נמצא/],
  [/पृष्ठ|पेज/, /नहीं मिला/],
  [/페이지/, /찾을 수 없|가 없습니다/],
  [/ページ/, /見つかりません|存在しません/],
  [/[页頁]/, /未找到|找不到|不存在|无法显示/],
];
const LONGEST_PHRASE = 45;

/** The phrase must make up the whole text, or in those languages a short one. */
export function saysMissing(text: string): boolean {
  const lower = text.toLowerCase();
  return (
    MISSING.test(lower.replace(/[^\p{L}\d]+/gu, " ").trim()) ||
    (lower.length <= LONGEST_PHRASE && PAGE_AND_MISSING.some((words) => words.every((word) => word.test(lower))))
  );
}
