import { createElement as h, use } from "react";
import { get } from "../api.js";

const pending = get(location.pathname);

export default function Kettle() {
  const kettle = use(pending);
  const name = kettle?.name ?? "Sold out";
  const tag = kettle
    ? h("link", { rel: "canonical", href: location.href })
    : h("meta", { name: "robots", content: "noindex" });
  return h("main", null, h("title", null, name), tag, h("h1", null, name));
}
