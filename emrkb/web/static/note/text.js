// A note with its findings drawn on it. Labels are CSS content, so the element's text is exactly the note's.

import { fill, h, svg } from "../dom.js";
import { dateOf, hueOf, isRelation, keyOf } from "../findings.js";
import { day, nameOf, t } from "../language.js";
import { drawArcs } from "./arcs.js";

export class DrawnNote {
  #text = h("div", { class: "text", lang: "zh-CN" });
  #arcs = svg("svg", { class: "arcs" });
  #note;
  #chosen;

  /** `onchoose` hears a finding that is clicked, and `onselect` the span of selected text. */
  constructor(onchoose, onselect) {
    const ruler = h("div");
    this.element = h("div", { class: "drawn" }, ruler, this.#text, this.#arcs);
    this.element.onclick = ({ target }) => {
      const key = target.closest("[data-finding]")?.dataset.finding;
      if (key && !this.#selection()) onchoose(this.#note.byKey.get(key));
    };
    this.#text.onmousedown = () => {
      const report = () => this.#selection() && onselect(...this.#selection());
      addEventListener("mouseup", report, { once: true }); // a drag may end outside the text
    };
    new ResizeObserver(() => this.#layOut()).observe(ruler);
  }

  show(note, chosen) {
    this.#note = note;
    this.#chosen = chosen;
    fill(this.#text, markUp(note));
    this.#layOut();
  }

  highlight(finding) {
    this.#chosen = finding;
    const lit = finding ? [finding, ...(isRelation(finding) ? this.#note.ends(finding) : [])].map(keyOf) : [];
    for (const own of this.element.querySelectorAll("[data-finding]")) {
      own.classList.toggle("chosen", lit.includes(own.dataset.finding));
    }
    const first = this.element.querySelector(".chosen");
    const { top, bottom } = first?.getBoundingClientRect() ?? {};
    if (top < 0 || bottom > innerHeight) first.scrollIntoView({ block: "center" });
  }

  #layOut() {
    if (!this.#note || !this.element.isConnected) return;
    drawArcs(this.#note, this.#text, this.#arcs);
    this.highlight(this.#chosen);
  }

  #selection() {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.containsNode(this.#text, true)) return null;
    const offset = (node, at) => {
      const before = new Range();
      before.selectNodeContents(this.#text);
      if (before.comparePoint(node, at) <= 0) before.setEnd(node, at);
      return [...before.toString()].length;
    };
    const range = selection.getRangeAt(0);
    const span = [offset(range.startContainer, range.startOffset), offset(range.endContainer, range.endOffset)];
    return span[0] < span[1] ? span : null;
  }
}

/** The entities come in reading order, an outer one before those inside it. */
function markUp(note) {
  let next = 0;
  const between = (start, end) => {
    const pieces = [];
    while (note.entities[next]?.start_char < end) {
      const entity = note.entities[next++];
      const last = Math.min(entity.end_char, end);
      pieces.push(note.slice(start, entity.start_char), box(note, entity, between(entity.start_char, last)));
      start = last;
    }
    return [...pieces, note.slice(start, end)];
  };
  return between(0, note.characters.length);
}

function box(note, entity, content) {
  const qualified = entity.assertion && entity.assertion !== "present";
  const date = dateOf(entity) === day(note.noted_at) ? entity.date && t("sameDay") : dateOf(entity);
  // A dose or a site has the date of what it belongs to, so saying it again would only crowd the text.
  const when = entity.edge || entity.assertion ? [date, entity.historical && t("history")] : [];
  const label = `${entity.reviewed ? "✓ " : ""}${nameOf(entity.type)}`;
  return h(
    "span",
    {
      class: "entity",
      hue: hueOf(entity.type),
      "data-finding": keyOf(entity),
      "data-label": label,
      "data-when": when.filter(Boolean).join("\n") || null,
    },
    h("span", { class: qualified ? "words qualified" : "words" }, content),
    qualified && h("span", { class: "assertion", "data-name": nameOf(entity.assertion) }),
  );
}
