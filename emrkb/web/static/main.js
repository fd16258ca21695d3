// Shows the page that the address names after its #, which a browser never sends to the server.

import { Refusal, explain, hideMessage } from "./api.js";
import { fill, h } from "./dom.js";
import { drawHeader, watchGraph } from "./header.js";
import { language, t } from "./language.js";
import { conceptPage } from "./pages/concept.js";
import { notePage } from "./pages/note.js";
import { reviewPage } from "./pages/review.js";
import { runsPage } from "./pages/runs.js";
import { patientPage, searchPage } from "./pages/search.js";

const ROUTES = [
  [/^\/?$/, "search", searchPage],
  [/^\/patients\/(\d+)$/, "patient", patientPage],
  [/^\/notes\/(\d+)$/, "note", notePage],
  [/^\/concepts\/(\d+)$/, "concept", conceptPage],
  [/^\/review$/, "review", reviewPage],
  [/^\/runs$/, "runs", runsPage],
];
const main = document.querySelector("main");
let visits = 0;

async function show() {
  if (location.hash.startsWith("#token=")) {
    localStorage.token = location.hash.slice("#token=".length);
    history.replaceState(null, "", "#/");
  }
  const visit = ++visits;
  const [path, query] = location.hash.slice(1).split("?");
  const [pattern, name, page] = ROUTES.find(([own]) => own.test(path)) ?? [];
  main.inert = true; // the page that is leaving takes no more verdicts
  const drawn = page ? page(new URLSearchParams(query), path.match(pattern)[1]) : Promise.reject(new Refusal(404, ""));
  const content = await drawn.catch((error) => (error.status === 401 ? signIn(error) : notice(explain(error))));
  if (visit !== visits) return;
  document.title = name ? `${t(name)} · emrkb` : "emrkb";
  drawHeader(name);
  hideMessage();
  fill(main, content).inert = false;
  scrollTo(0, 0);
  main.querySelector("[autofocus]")?.focus();
  watchGraph();
}

const notice = (...content) => h("div", { class: "card notice" }, content);

function signIn(error) {
  const token = h("input", {
    type: "password",
    autocomplete: "off",
    "aria-label": t("token"),
    pattern: " *[!-~]+ *",
    required: true,
    autofocus: true,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    localStorage.token = token.value.trim();
    show();
  };
  return notice(
    h("h1", {}, t("token")),
    localStorage.token && explain(error),
    h("p", {}, t("tokenHelp")),
    h("form", { class: "bar", onsubmit }, token, h("button", { class: "primary" }, t("signIn"))),
  );
}

function pressKey(event) {
  const key = event.key?.toLowerCase();
  const typing = event.target.matches("input, select");
  if (main.inert || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (key === "enter" && event.target.matches("[role=button]")) {
    event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  } else if (key === "enter" ? !event.target.matches("a, button") : key === "escape" || !typing) {
    const target = [...main.querySelectorAll("[data-key]")].find((own) => own.dataset.key === key);
    if (!target) return;
    event.preventDefault();
    if (!event.repeat || key.startsWith("arrow")) target.click(); // a key held down gives one verdict
  }
}

document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
addEventListener("hashchange", show);
addEventListener("keydown", pressKey);
show();
