import { createElement as h, use } from "react";
import { get } from "../api.js";

const kettles = get("/kettles");

export default function Home() {
  const links = use(kettles).map(({ id, name }) => h("a", { href: `/kettles/${id}` }, name));
  return h("main", null, h("h1", null, "All our kettles"), ...links);
}
