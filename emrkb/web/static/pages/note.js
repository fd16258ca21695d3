import { button, h } from "../dom.js";
import { isRelation, keyOf } from "../findings.js";
import { t } from "../language.js";
import { Desk } from "../note/desk.js";
import { describeVerdict, findingTitle } from "../note/details.js";

export async function notePage(query, noteId) {
  let place = -1; // of the last finding chosen, so that stepping goes on from one that was rejected
  const desk = new Desk({ advance: () => desk.open(noteId, desk.finding && keyOf(desk.finding)), extras });

  function step(by) {
    const findings = desk.note.findings();
    const next = desk.finding || by < 0 ? place + by : Math.max(place, 0);
    desk.choose(findings.at(next % findings.length));
  }

  function extras() {
    const { note, finding } = desk;
    if (finding) place = note.findings().indexOf(finding);
    const own = finding && !isRelation(finding) ? note.relations.filter((r) => note.ends(r).includes(finding)) : [];
    const relation = (r) =>
      h("li", { role: "button", tabindex: 0, onclick: () => desk.choose(r) }, h("div", {}, findingTitle(note, r)));
    const verdict = (review) =>
      h(
        "li",
        {},
        describeVerdict(note, review),
        button(t("undo"), null, () => desk.undo(review.id)),
      );
    const list = (name, items) =>
      items.length > 0 && h("div", { class: `card ${name}` }, h("h2", {}, t(name)), h("ul", {}, items));
    return [
      h(
        "div",
        { class: "bar" },
        button(t("previous"), "arrowleft", () => step(-1)),
        button(t("next"), "arrowright", () => step(1)),
        desk.undoButton(),
      ),
      list("relations", own.map(relation)),
      list("verdicts", note.reviews.map(verdict).reverse()),
    ];
  }

  await desk.open(noteId, query.get("finding"));
  return desk.element;
}
