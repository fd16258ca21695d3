import { button, fill, h } from "../dom.js";
import { chip } from "../findings.js";
import { nameOf, t } from "../language.js";

/** Takes an entity's type, assertion and span. */
export class EntityForm {
  constructor(note, title, entity, onsave, oncancel) {
    const options = (names, chosen) =>
      names.map((name) => h("option", { value: name, selected: name === chosen }, nameOf(name)));
    const offset = (name, value) =>
      h("input", { name, value, type: "number", min: 0, max: note.characters.length, required: true });
    const field = (input) => h("label", {}, t(input.name), input);

    this.note = note;
    this.type = h("select", { name: "type" }, options(Object.keys(note.types), entity.type));
    this.assertion = h("select", { name: "assertion" });
    this.start = offset("start", entity.start_char);
    this.end = offset("end", entity.end_char);
    this.preview = h("p", { class: "subject" });
    const offerAssertions = () => {
      const allowed = note.types[this.type.value];
      fill(this.assertion, options(allowed, this.assertion.value || entity.assertion)).disabled = !allowed.length;
    };
    this.type.onchange = offerAssertions;
    const onsubmit = (event) => {
      event.preventDefault();
      const [start, end] = [+this.start.value, +this.end.value];
      onsave({ start, end, type: this.type.value, assertion: this.assertion.value || null });
    };
    this.element = h(
      "form",
      { onsubmit, oninput: () => this.#showSpan() },
      h("h2", {}, title),
      this.preview,
      h("div", { class: "fields" }, [this.type, this.assertion, this.start, this.end].map(field)),
      h("p", { class: "faint" }, t("spanHelp")),
      h(
        "div",
        { class: "bar" },
        button(t("save"), "enter", null, { type: "submit", class: "primary" }),
        button(t("cancel"), "escape", oncancel),
      ),
    );
    offerAssertions();
    this.#showSpan();
  }

  moveSpan(start, end) {
    [this.start.value, this.end.value] = [start, end];
    this.#showSpan();
  }

  #showSpan() {
    fill(this.preview, chip(this.type.value, this.note.slice(+this.start.value, +this.end.value)));
  }
}
