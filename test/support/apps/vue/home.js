import { h, ref } from "vue";
import { RouterLink } from "vue-router";
import { get } from "../api.js";

export default {
  setup() {
    const kettles = ref(null);
    get("/kettles").then((all) => {
      kettles.value = all;
    });
    const link = ({ id, name }) => h(RouterLink, { to: `/kettles/${id}` }, () => name);
    return () => (kettles.value ? [h("h1", "All our kettles"), ...kettles.value.map(link)] : h("p", "Loading…"));
  },
};
