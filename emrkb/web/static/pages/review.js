// The queue is asked again after each verdict, since one verdict can settle other findings too.

import { act, get } from "../api.js";
import { button, fill, h } from "../dom.js";
import { keyOf } from "../findings.js";
import { percent, t } from "../language.js";
import { Desk } from "../note/desk.js";

const CHOICES = { kind: ["entity", "relation"], queue: ["least_certain", "random"] };
const MOST_DRAWN = 1000;

export async function reviewPage(query) {
  const pick = (name) => CHOICES[name].find((own) => own === query.get(name)) ?? CHOICES[name][0];
  const chosen = { kind: pick("kind"), queue: pick("queue") };
  const skipped = new Set();
  const precision = h("div", { class: "card precision" });
  const desk = new Desk({ queue: chosen.queue, advance, extras });

  async function advance() {
    const waiting = await get("queue", { ...chosen, count: Math.min(skipped.size + 1, MOST_DRAWN) });
    const next = waiting.find((finding) => !skipped.has(keyOf(finding)));
    if (next) await desk.open(next.note_id, keyOf(next));
    else desk.clear(t("queueEmpty"));
  }

  function skip() {
    if (desk.finding) skipped.add(keyOf(desk.finding));
    return advance();
  }

  function extras() {
    get("precision").then(
      (measured) => fill(precision, describePrecision(measured)),
      () => fill(precision),
    );
    return [
      h(
        "div",
        { class: "bar" },
        button(t("skip"), "s", () => act(skip), { disabled: !desk.note }),
        desk.undoButton(),
      ),
      precision,
    ];
  }

  const tab = (name, value) => {
    const href = `#/review?${new URLSearchParams({ ...chosen, [name]: value })}`;
    return h("a", { href, "aria-current": chosen[name] === value && "true" }, t(value));
  };
  const tabs = Object.entries(CHOICES).map(([name, values]) =>
    h(
      "div",
      { class: "tabs" },
      values.map((value) => tab(name, value)),
    ),
  );
  await advance();
  return [h("div", { class: "bar" }, tabs), desk.element];
}

function describePrecision(measured) {
  const line = ({ model, kind, precision, low, high, correct, judged }) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        h("div", {}, `${t(kind)} `, h("strong", {}, percent(precision)), ` · ${t("correct", correct, judged)}`),
        h("div", {}, t("interval", percent(low), percent(high))),
        h("small", { class: "faint" }, model),
      ),
    );
  return [h("h2", {}, t("precision")), h("ul", {}, measured.map(line)), h("p", { class: "faint" }, t("precisionHelp"))];
}
