// Scripts that are evaluated inside the page, kept as source strings.

/** The class of the errors that we cause, which are not the page's. */
export const UNSUPPORTED = "UnsupportedByCrawlers";

/** The first of `UNAVAILABLE_FEATURES` that the page asked for. */
export const ASKED_FOR = 'globalThis[Symbol.for("asked for")]';

/** Google's renderer has no sockets and no service workers, and gives no location. */
export const WITHOUT_SOCKETS = `{
  const FOR_RELOADING = /live-?reload|hmr|hot-?(?:update|reload)|browser-sync|sockjs-node|ng-cli-ws/i;
  for (const name of ["WebSocket", "WebSocketStream", "WebTransport", "RTCPeerConnection", "webkitRTCPeerConnection"])
    Object.defineProperty(globalThis, name, { value: class extends EventTarget {
      constructor(url, protocols) {
        super();
        if (name === "WebSocket" && ![url, protocols].some((each) => FOR_RELOADING.test(each))) ${ASKED_FOR} ??= "socket";
      }
      send() {}
      close() {}
    } });
  for (const name of ["getCurrentPosition", "watchPosition"]) {
    const ask = Geolocation.prototype[name];
    Geolocation.prototype[name] = function (...given) { ${ASKED_FOR} ??= "location"; return ask.apply(this, given); };
  }
  globalThis.open = () => null;
  class ${UNSUPPORTED} extends Error {}
  if (globalThis.ServiceWorkerContainer)
    ServiceWorkerContainer.prototype.register = () => Promise.reject(new ${UNSUPPORTED}("Rejected"));
}`;

/** A closed shadow root is drawn like any other, so we must be able to read it. */
export const OPEN_SHADOW_ROOTS = `{
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) { return attachShadow.call(this, { ...options, mode: "open" }); };
}`;

/** Lets the page's next frame be drawn, and its idle work be done. */
export const NEXT_FRAME = `new Promise((done) => {
  requestAnimationFrame(() => requestIdleCallback(() => done(), { timeout: 100 }));
  setTimeout(done, 500);
})`;

/** The DOM as HTML, with each shadow root in its host's place, and an `Outline` of what it shows. */
export const READ_PAGE = `(() => {
  const AROUND = "header, nav, footer, aside, [role=banner], [role=navigation], [role=contentinfo], [role=dialog]";
  const MEDIA = "img, svg, canvas, video, iframe, embed, object";
  const SPINNER = "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=skeleton i], [class*=shimmer i], .animate-pulse, .loader";
  const ROOT = "#app, #root, #__next, #__nuxt, #___gatsby, #q-app, #svelte, app-root, main";
  const AROUND_NAME = /(?:^|\\s)(?:site-|page-)?(?:header|topbar|nav|navbar|menu|sidebar|footer|bottom)(?:\\s|$)|cookie|consent|chat/i;
  const PART = ":is(h1, ul, ol, tbody, astro-island, :is(div, section, article, table)[id]):not([aria-live], [role])";
  const SPARE_NAME = /announcer|teleport|portal|modal|dialog|toast|overlay|tooltip|fb-root|(?:^|[-_])(?:ads?|gpt)(?:[-_\\d]|$)/i;
  const main = document.querySelector("main, [role=main]") ?? document.body;
  const isList = main?.querySelectorAll("article").length > 1;
  const isAround = (element) => (element.matches(AROUND) && !(isList && element.matches("article :is(header, footer)"))) ||
    (AROUND_NAME.test(element.getAttribute("id") + " " + element.getAttribute("class")) && !element.querySelector("h1"));
  const outline = { textLength: 0, mainLength: 0, texts: [], headings: [], subheadings: [], hasMedia: false, hasSpinner: false, hasEmptyRoot: false, hasEmptyPart: false, hasEmptyParagraph: false, shownLength: 0, hasMainMedia: false, hasHeading: false };
  const isShown = (element) => element?.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const escape = (text) => text.replace(/[&<"]/g, (mark) => "&#" + mark.charCodeAt(0) + ";");
  const parts = [];
  let media = 0;

  const note = (node, place) => {
    const length = node.data.replace(/\\s+/g, "").length;
    outline.textLength += length;
    if (length === 0) return;
    const parent = node.parentElement ?? node.parentNode.host;
    // An app's error screen may print a stack trace, which is no content.
    if (place !== "main" || /\\n\\s*at .+:\\d+:\\d+/.test(node.data.slice(0, 1000))) return;
    outline.mainLength += length;
    if (outline.shownLength < 1000 && isShown(parent)) outline.shownLength += length;
    if (length > 200 || outline.texts.length >= 200 || !isShown(parent) || parent.closest("a, button, code, pre")) return;
    const text = node.data.replace(/\\s+/g, " ").trim();
    outline.texts.push(text);
    if (parent.closest("h1, h2")) outline.headings.push(text);
    if (parent.closest("h3")) outline.subheadings.push(text);
  };

  const write = (node, place) => {
    if (node.nodeType === Node.TEXT_NODE) {
      parts.push(escape(node.data));
      if (place) note(node, place);
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    const name = node.localName;
    if (node.matches(MEDIA)) media++;
    if (place === "main" && node.matches(MEDIA + ", input, select")) outline.hasMainMedia = true;
    if (name === "h1" && node.textContent.trim()) outline.hasHeading = true;
    if (/^(?:noscript|template|style|iframe)$/.test(name)) return;
    if (node.parentNode === document.head && !/^(?:meta|link|title|base|script)$/.test(name)) return;
    if (place === "main" && node.matches(SPINNER) && isShown(node)) outline.hasSpinner = true;
    const attributes = [...node.attributes].filter((each) => /^[a-z-]+$/.test(each.name) && !/^(?:class|style|d|data-(?!.*(?:method|confirm|hx-)).*)$/.test(each.name));
    parts.push("<" + name + attributes.map((each) => " " + each.name + '="' + escape(each.value.slice(0, 4000)) + '"').join("") + ">");
    const inside = name === "title" ? null : node === main ? "main" : node === document.body || (place === "main" && isAround(node)) ? "around" : place;
    const before = outline.textLength + media;
    const assigned = name === "slot" ? node.assignedNodes?.() ?? [] : [];
    if (name !== "script") for (const child of assigned.length ? assigned : (node.shadowRoot ?? node).childNodes) write(child, inside);
    if (outline.textLength + media === before) {
      // An empty custom element with a height must have a closed declarative shadow root, so it counts as content.
      if (name.includes("-") && !node.shadowRoot && !node.firstChild && node.matches(":defined") && node.offsetHeight > 0) media++;
      else if (node.matches(ROOT)) outline.hasEmptyRoot = true;
      else if (place === "main" && node.matches(PART) && !SPARE_NAME.test(node.id) && isShown(node)) outline.hasEmptyPart = true;
      else if (place === "main" && node.matches("p:not([aria-live], [role])") && isShown(node)) outline.hasEmptyParagraph = true;
    }
    if (!/^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/.test(name)) parts.push("</" + name + ">");
  };

  if (document.documentElement) write(document.documentElement, null);
  outline.hasMedia = media > 0;
  return { html: "<!doctype html>" + parts.join("").slice(0, 8e6), location: location.href, outline };
})()`;
