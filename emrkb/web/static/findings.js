// How entities and relations are named, coloured and addressed.

import { h } from "./dom.js";
import { nameOf } from "./language.js";

const HUES = new Map(
  Object.entries({
    Disease: 2,
    Symptom: 32,
    Anatomy: 75,
    Drug: 212,
    Surgery: 282,
    Therapy: 322,
    Imaging: 178,
    Exam: 158,
    LabTest: 130,
    Vital: 110,
    Value: 52,
    Dose: 195,
    Route: 232,
    Frequency: 255,
  }),
);

export const hueOf = (type) => HUES.get(type) ?? [...type].reduce((hue, c) => (hue * 31 + c.codePointAt(0)) % 360, 0);
export const isRelation = (finding) => "head_id" in finding;
export const keyOf = (own) => (isRelation(own) ? `${own.head_id}-${own.tail_id}-${own.type}` : `${own.id}`);
export const linkTo = (noteId, finding) => `#/notes/${noteId}?${new URLSearchParams({ finding: keyOf(finding) })}`;
export const dateOf = (entity) => entity.date?.slice(0, { year: 4, month: 7, day: 10 }[entity.date_precision]);
export const chip = (type, text = nameOf(type)) => h("span", { class: "chip", hue: hueOf(type) }, text);

export const arrow = (head, type, tail) => [head, h("span", { class: "arrow" }, ` ${nameOf(type)} → `), tail];

/** A note as the server gives it, with what the pages look up in it. */
export class Note {
  constructor(fields) {
    Object.assign(this, fields);
    this.characters = [...this.text]; // offsets count code points, where a string's count UTF-16 units
    this.byKey = new Map([...this.entities, ...this.relations].map((finding) => [keyOf(finding), finding]));
  }

  slice(start, end) {
    return this.characters.slice(start, end).join("");
  }

  ends(relation) {
    return [relation.head_id, relation.tail_id].map((id) => this.byKey.get(`${id}`));
  }

  /** In reading order, each relation after the later of its ends. */
  findings() {
    const place = new Map(this.entities.map((entity, number) => [entity.id, number]));
    const at = (own) =>
      isRelation(own) ? Math.max(place.get(own.head_id), place.get(own.tail_id)) : place.get(own.id);
    return [...this.byKey.values()].sort((one, other) => at(one) - at(other));
  }
}
