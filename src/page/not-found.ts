// The usual ways of saying that a page is missing.

const LEAD = `(?:(?:o+ps|whoops|uh oh|oh no|hm+|sorry|we re sorry|http|error|fehler|erreur|404|410) )*`;
const THING = `(?:(?:the|this|that) )?(?:requested )?(?:page|file|url|product|item|article|post|content|document|resource)(?: (?:that )?you (?:are|were|re) looking for| you requested)?`;
const PHRASES = [
  "404",
  `(?:${THING} )?(?:(?:is|was) )?not found`,
  `${THING} (?:does not exist|doesn t exist|no longer exists|(?:could not|couldn t|cannot|can t) be found|is missing|is gone)`,
  `(?:we )?(?:could not|couldn t|cannot|can t) find ${THING}`,
  "no such page|nothing (?:was )?found|no posts matched your criteria",
  "(?:(?:seite|produkt|artikel|beitrag) )?nicht gefunden|(?:page|produit|article) (?:introuvable|non trouvée?)",
  "(?:página|producto|produto) (?:no|não) encontrad[ao]|(?:pagina|prodotto|product) (?:non trovat[ao]|niet gevonden)",
  "страница не найдена|nie znaleziono strony|ページが見つかりません(?:でした)?|页面(?:未找到|不存在)",
];
const MISSING = new RegExp(`^${LEAD}(?:${PHRASES.join("|")})(?: error)?(?: 404)?$`);

/** The phrase must make up the whole text. */
export function saysMissing(text: string): boolean {
  return MISSING.test(
    text
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, " ")
      .trim(),
  );
}
