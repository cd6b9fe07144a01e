import { createApp, h } from "vue";
import { createRouter, createWebHistory, RouterLink, RouterView } from "vue-router";

const routes = [
  { path: "/", component: () => import("./home.js") },
  { path: "/kettles/:id", component: () => import("./kettle.js"), props: true },
  { path: "/start", redirect: "/kettles/1" },
];

createApp({
  render: () => [
    h(
      "nav",
      h(RouterLink, { to: "/" }, () => "Home"),
    ),
    h(RouterView),
  ],
})
  .use(createRouter({ history: createWebHistory(), routes }))
  .mount("#app");
