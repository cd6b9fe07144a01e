/** Query parameters that choose the page, its language or its size, and do not only sort or filter it. */
export const CHOOSES_CONTENT =
  /^(?:p|pg|paged?|start|offset|cursor|.*id|cat(?:egory)?|product|item|article|post|slug|title|name|route|option|view|path|url|file|lang(?:uage)?|hl|locale|v|ver|w|h)$/i;
