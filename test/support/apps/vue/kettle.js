import { h, ref, Teleport } from "vue";
import { get } from "../api.js";

export default {
  props: ["id"],
  setup({ id }) {
    const kettle = ref(undefined);
    get(`/kettles/${id}`).then((found) => {
      kettle.value = found;
      document.title = found?.name ?? "Sold out";
    });
    const inHead = (...tag) => h(Teleport, { to: "head" }, h(...tag));
    return () => {
      if (kettle.value === undefined) return h("p", "Loading…");
      return kettle.value
        ? [h("h1", kettle.value.name), inHead("link", { rel: "canonical", href: `${location.origin}/kettles/${id}` })]
        : [h("h1", "Sold out"), inHead("meta", { name: "robots", content: "noindex" })];
    };
  },
};
