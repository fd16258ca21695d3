import { act, get } from "../api.js";
import { button, fill, h } from "../dom.js";
import { arrow, chip, linkTo } from "../findings.js";
import { drawGraph } from "../graph.js";
import { nameOf, number, t } from "../language.js";

const [TRIPLES, SENTENCES, MOST] = [24, 10, 1000];

export async function conceptPage(_, conceptId) {
  const sheet = h("div", { class: "card" });
  const side = h("div", { class: "card sentences" });

  /** A button that shows twice as many, if there may be more. */
  const more = (shown, count, show) =>
    shown.length === count && 2 * count <= MOST && button(t("more"), null, () => act(() => show(2 * count)));

  async function showSentences(title, path, query, count = SENTENCES) {
    const sentences = await get(path, { ...query, count });
    const again = (larger) => showSentences(title, path, query, larger);
    fill(side, title, h("ul", {}, sentences.map(quote)), more(sentences, count, again));
  }

  function showEvidence({ head, tail, type, patients, mentions }) {
    const title = [
      h("p", { class: "subject" }, arrow(chip(head.type, head.name), type, chip(tail.type, tail.name))),
      h("p", { class: "faint" }, t("support", number(patients), number(mentions))),
    ];
    return showSentences(title, "triples/sentences", { head: head.id, tail: tail.id, type });
  }

  async function showGraph(count) {
    const concept = await get(`concepts/${conceptId}`, { count });
    const { name, type, code, term, triples } = concept;
    fill(
      sheet,
      h(
        "div",
        { class: "heading" },
        h("h1", {}, name),
        chip(type),
        code && h("span", { class: "faint" }, `${code} ${term}`),
      ),
      h("p", { class: "faint" }, t(triples.length ? "graphHelp" : "noTriples")),
      triples.length > 0 && drawGraph(concept, showEvidence),
      more(triples, count, showGraph),
    );
    return concept;
  }

  const { id } = await showGraph(TRIPLES);
  await showSentences(h("h2", {}, t("mentions")), `concepts/${id}/sentences`, {});
  return h("div", { class: "split" }, sheet, h("aside", {}, side));
}

function quote({ note_id, finding, text, spans }) {
  const characters = [...text];
  const cuts = [...new Set([0, ...spans.flat(), characters.length])].filter((at) => at >= 0).sort((a, b) => a - b);
  const pieces = cuts.map((start, place) => {
    const words = characters.slice(start, cuts[place + 1] ?? start).join("");
    return spans.some((span) => span[0] <= start && start < span[1]) ? h("mark", {}, words) : words;
  });
  const source = h("a", { href: linkTo(note_id, finding) }, `${t("note")} ${note_id}`);
  const assertion = finding.assertion && ` · ${nameOf(finding.assertion)}`;
  return h(
    "li",
    {},
    h("div", {}, h("blockquote", { lang: "zh-CN" }, pieces), h("small", { class: "faint" }, source, assertion)),
  );
}
