import { get } from "../api.js";
import { h } from "../dom.js";
import { hueOf } from "../findings.js";
import { day, nameOf, t } from "../language.js";
import { pagedTable, section } from "../tables.js";

const MOST_CONCEPTS = 60;

export async function searchPage(query) {
  const word = query.get("word")?.trim() ?? "";
  const input = h("input", {
    type: "search",
    value: word,
    placeholder: t("searchHint"),
    "aria-label": t("search"),
    maxlength: 200,
    autofocus: true,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = input.value.normalize("NFKC").trim();
    location.hash = /^\d{1,15}$/.test(typed) ? `#/notes/${typed}` : `#/?${new URLSearchParams({ word: input.value })}`;
  };
  return [
    h("form", { class: "bar search", onsubmit }, input, h("button", { class: "primary" }, t("search"))),
    word ? section(t("concepts"), await concepts(word)) : section(t("latestNotes"), await notes({})),
  ];
}

export const patientPage = async (_, patient) => section(`${t("patient")} ${patient}`, await notes({ patient }));

async function concepts(word) {
  const found = await get("concepts", { word, count: MOST_CONCEPTS });
  const link = ({ id, type, name, code }) =>
    h(
      "a",
      { class: "chip", hue: hueOf(type), href: `#/concepts/${id}` },
      name,
      h("small", {}, nameOf(type), code && ` ${code}`),
    );
  const remark = !found.length ? t("noConcepts") : found.length === MOST_CONCEPTS && t("firstConcepts", MOST_CONCEPTS);
  return [h("div", { class: "bar concepts" }, found.map(link)), remark && h("p", { class: "faint" }, remark)];
}

const notes = (query) =>
  pagedTable("notes", query, [
    [t("note"), (note) => h("a", { href: `#/notes/${note.id}` }, note.id), "short"],
    [
      t("patient"),
      (note) => note.patient_id && h("a", { href: `#/patients/${note.patient_id}` }, note.patient_id),
      "short",
    ],
    [t("date"), (note) => day(note.noted_at), "short"],
    [t("noteType"), (note) => note.note_type, "short"],
    [t("department"), (note) => note.department, "short"],
    [t("opening"), (note) => h("a", { href: `#/notes/${note.id}` }, note.opening), "opening"],
  ]);
