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
  "страница не найдена|nie znaleziono strony|ページが見つかりません(?:でした)?|页面(?:未找到|不存在)",
];
const TAIL =
  "(?: any ?more| or (?:it )?(?:has|has been|was) (?:moved|removed|deleted)| ou a été (?:déplacée|supprimée)| oder wurde (?:verschoben|entfernt))?";
const MISSING = new RegExp(`^${LEAD}(?:${PHRASES.join("|")})(?: error)?(?: 404)?${TAIL}$`);

/** The phrase must make up the whole text. */
export function saysMissing(text: string): boolean {
  return MISSING.test(
    text
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, " ")
      .trim(),
  );
}
