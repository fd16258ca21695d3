// A drawn note beside a panel that takes verdicts. The note's page and the review queue are both made of one.

import { act, call, get, showMessage } from "../api.js";
import { button, fill, h } from "../dom.js";
import { Note, isRelation, keyOf, linkTo } from "../findings.js";
import { watchGraph } from "../header.js";
import { t } from "../language.js";
import { findingFacts, findingTitle, noteHeading } from "./details.js";
import { EntityForm } from "./form.js";
import { DrawnNote } from "./text.js";

export class Desk {
  #drawn = new DrawnNote(
    (finding) => this.#click(finding),
    (start, end) => this.#select(start, end),
  );
  #heading = h("div");
  #panel = h("div", { class: "card finding" });
  #extras = h("div");
  #given = []; // verdicts that U undoes, with where each was given
  #form;

  /** `advance` shows what follows a verdict, and `extras` gives the page's own part of the side. */
  constructor({ queue = null, advance, extras }) {
    Object.assign(this, { queue, advance, extras });
    const sheet = h("div", { class: "card" }, this.#heading, this.#drawn.element);
    this.element = h(
      "div",
      { class: queue ? "split queued" : "split" },
      sheet,
      h("aside", {}, this.#panel, this.#extras),
    );
  }

  async open(noteId, key) {
    this.note = new Note(await get(`notes/${noteId}`));
    const finding = this.note.byKey.get(key);
    fill(this.#heading, noteHeading(this.note, this.queue && finding && linkTo(noteId, finding)));
    this.#drawn.show(this.note, finding);
    this.choose(finding);
  }

  clear(text) {
    this.note = this.finding = this.#form = null;
    this.element.classList.add("empty");
    fill(this.#panel, text);
    fill(this.#extras, this.extras());
  }

  choose(finding) {
    [this.finding, this.#form] = [finding, null];
    this.element.classList.remove("empty");
    this.#drawn.highlight(finding);
    fill(
      this.#panel,
      finding ? this.#describe(finding) : ["noteHelp", "legend"].map((help) => h("p", { class: "faint" }, t(help))),
    );
    fill(this.#extras, this.extras());
  }

  undoButton() {
    return button(t("undo"), "u", () => this.undo(this.#given.at(-1).reviewId), { disabled: !this.#given.length });
  }

  undo(reviewId) {
    this.#write(async () => {
      const place = this.#given.find((own) => own.reviewId === reviewId) ?? this.#place();
      const forget = () => (this.#given = this.#given.filter((own) => own !== place));
      await call("DELETE", `reviews/${reviewId}`).then(forget, (error) => {
        if (error.status === 409) forget();
        throw error;
      });
      await this.open(place.noteId, place.key);
    });
  }

  #describe(finding) {
    return [
      h("p", { class: "subject" }, findingTitle(this.note, finding)),
      h(
        "div",
        { class: "bar" },
        button(t("accept"), "a", () => this.#judge(true), { class: "accept" }),
        button(t("reject"), "r", () => this.#judge(false), { class: "reject" }),
        !isRelation(finding) && button(t("change"), "c", () => this.#change()),
      ),
      findingFacts(finding),
    ];
  }

  #click(finding) {
    if (!this.queue && !this.#form) this.choose(finding);
  }

  #select(start, end) {
    if (this.#form) this.#form.moveSpan(start, end);
    else if (!this.queue)
      this.#edit(t("add"), { start_char: start, end_char: end }, `notes/${this.note.id}/entities`, {});
  }

  #change() {
    this.#edit(t("change"), this.finding, `entities/${this.finding.id}/change`, { queue: this.queue });
    this.#form.type.focus();
  }

  #edit(title, entity, path, fields) {
    const save = (wanted) => this.#give(path, { ...wanted, ...fields });
    this.#form = new EntityForm(this.note, title, entity, save, () => this.choose(this.finding));
    fill(this.#panel, this.#form.element);
  }

  #judge(accept) {
    const { finding, queue } = this;
    const { id, head_id, tail_id, type } = finding;
    if (isRelation(finding)) this.#give("relations/verdict", { head_id, tail_id, type, accept, queue });
    else this.#give(`entities/${id}/verdict`, { accept, queue });
  }

  #give(path, verdict) {
    this.#write(async () => {
      const place = this.#place();
      const recorded = await call("POST", path, { ...verdict, reviewer: localStorage.reviewer ?? "" });
      this.#given.push({ reviewId: recorded.review_id, ...place });
      await this.advance();
    });
  }

  #place() {
    return { noteId: this.note.id, key: this.finding && keyOf(this.finding) };
  }

  #write(work) {
    const catchUp = async (error) => {
      if (error.status !== 409) throw error;
      await this.advance();
      showMessage(error);
    };
    act(() =>
      work()
        .catch(catchUp)
        .finally(() => void watchGraph()),
    );
  }
}
