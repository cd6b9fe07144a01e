import { createElement as h, lazy, Suspense } from "react";
import { createRoot } from "react-dom/client";

const Page = lazy(() => (location.pathname === "/" ? import("./home.js") : import("./kettle.js")));

createRoot(document.getElementById("app")).render(h(Suspense, { fallback: h("p", null, "Loading…") }, h(Page)));
