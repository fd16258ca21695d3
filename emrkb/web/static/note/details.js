// What is said beside a note: about the note itself, one of its findings, or a verdict.

import { facts, h } from "../dom.js";
import { arrow, chip, dateOf, isRelation } from "../findings.js";
import { day, minute, nameOf, t } from "../language.js";

export function noteHeading(note, href) {
  const about = [
    note.patient_id && h("a", { href: `#/patients/${note.patient_id}` }, `${t("patient")} ${note.patient_id}`),
    `${t("visit")} ${note.visit_id}`,
    note.sex && t(`sex_${note.sex}`),
    note.age != null && t("age", +note.age.toFixed(1)),
    note.department,
    day(note.noted_at),
  ];
  return h(
    "div",
    { class: "heading" },
    h("h1", {}, h("a", { href }, `${t("note")} ${note.id}`), note.note_type && ` · ${note.note_type}`),
    about.filter(Boolean).map((fact) => h("span", { class: "faint" }, fact)),
  );
}

export function findingTitle(note, finding) {
  if (!isRelation(finding)) return chip(finding.type, finding.text);
  const [head, tail] = note.ends(finding).map((end) => chip(end.type, end.text));
  return arrow(head, finding.type, tail);
}

export function findingFacts(finding) {
  const score = [t("score"), finding.reviewed ? `✓ ${t("reviewed")}` : finding.score.toFixed(2)];
  if (isRelation(finding)) {
    return facts([t("counted"), t(finding.counted ? "yes" : finding.confident ? "notHolding" : "notConfident")], score);
  }
  const { type, assertion, concept_id, name, code, historical, comparator, number, unit, section, edge } = finding;
  return facts(
    [t("type"), h("strong", {}, nameOf(type))],
    assertion && [t("assertion"), h("strong", {}, nameOf(assertion))],
    [t("concept"), h("a", { href: `#/concepts/${concept_id}` }, name), code && ` ${code}`],
    [t("date"), dateOf(finding) ?? t("noDate"), historical && ` · ${t("history")}`],
    number != null && [t("quantity"), `${comparator ?? ""}${number} ${unit ?? ""}`],
    section && [t("section"), section],
    [t("edge"), edge ? h("code", {}, edge) : t("noEdge")],
    score,
  );
}

export function describeVerdict(note, { kind, verdict, seen, wanted, reviewer, reviewed_at }) {
  const words = ({ start, end, type }) => chip(type, note.slice(start, end));
  const entity = (own) => [words(own), ` ${[own.type, own.assertion].filter(Boolean).map(nameOf).join(" · ")}`];
  const subject = kind === "relation" ? arrow(words(seen.head), seen.type, words(seen.tail)) : entity(seen);
  return h(
    "div",
    {},
    h("div", {}, subject, wanted && [" → ", entity(wanted)]),
    h(
      "small",
      { class: "faint" },
      [t(`verdict_${verdict}`), reviewer, minute(reviewed_at)].filter(Boolean).join(" · "),
    ),
  );
}
