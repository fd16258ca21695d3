import { get } from "./api.js";
import { button, fill, h } from "./dom.js";
import { switchLanguage, t } from "./language.js";

const POLL_MILLISECONDS = 1000;
const graphState = h("span", { id: "graph-state", role: "status" });
let poll;

export function drawHeader(current) {
  const link = (name, href) => h("a", { href, "aria-current": name === current && "page" }, t(name));
  fill(
    document.querySelector("header"),
    h("a", { href: "#/", class: "brand" }, "emrkb"),
    h("nav", {}, link("search", "#/"), link("review", "#/review"), link("runs", "#/runs")),
    graphState,
    h("input", {
      value: localStorage.reviewer,
      placeholder: t("reviewer"),
      "aria-label": t("reviewer"),
      maxlength: 100,
      oninput: (event) => (localStorage.reviewer = event.target.value),
      onchange: (event) => event.target.blur(),
    }),
    button(t("otherLanguage"), null, switchLanguage),
  );
}

/** Says so for as long as verdicts are on their way to the graph. */
export async function watchGraph() {
  const { state, problem } = await get("graph").catch(() => ({ state: "idle" }));
  fill(graphState, state !== "idle" && h("span", { class: state, title: problem }, t(`graph_${state}`)));
  clearTimeout(poll);
  if (state !== "idle") poll = setTimeout(watchGraph, POLL_MILLISECONDS);
}
