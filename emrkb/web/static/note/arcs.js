// Draws relations as arrows above the text, after making room for them above each line as the browser wrapped it.

import { fill, svg, textWidth } from "../dom.js";
import { keyOf } from "../findings.js";
import { nameOf } from "../language.js";

const LANE = 16;
const LABEL_SIZE = 10.5;
const SAME_LINE = 12; // an entity with another inside it starts a little higher

export function drawArcs(note, text, canvas) {
  const scrolled = scrollY;
  for (const outer of text.children) outer.style.marginTop = "";
  const { lines, places } = measure(text);
  const arcs = note.relations.map((relation) => ({ relation, pieces: cut(note, relation, places, text.clientWidth) }));
  const pieces = arcs.flatMap((arc) => arc.pieces);
  for (const piece of pieces.sort((a, b) => a.right - a.left - (b.right - b.left))) stack(piece);

  for (const line of lines)
    line.first.style.marginTop = `${Math.max(0, ...line.pieces.map((p) => p.lane)) * LANE + 6}px`;
  const origin = text.getBoundingClientRect().top;
  for (const line of lines) line.y = line.first.getBoundingClientRect().top - origin;
  fill(canvas, arcs.map(draw));
  scrollTo(scrollX, scrolled);
}

/** The lines that hold entities, and each entity's line and middle. */
function measure(text) {
  const origin = text.getBoundingClientRect().left;
  const lines = [];
  const places = new Map();
  for (const outer of text.children) {
    const { top } = outer.getBoundingClientRect();
    if (!(top < lines.at(-1)?.top + SAME_LINE)) lines.push({ top, first: outer, pieces: [] });
    for (const entity of [outer, ...outer.querySelectorAll(".entity")]) {
      const { left, width } = entity.getBoundingClientRect();
      places.set(entity.dataset.finding, { line: lines.at(-1), x: left - origin + width / 2, outer });
    }
  }
  return { lines, places };
}

/** One piece; two, where it runs off the edge to another line; or none, where the nesting already shows it. */
function cut(note, relation, places, width) {
  const [head, tail] = note.ends(relation).map((end) => places.get(keyOf(end)));
  if (head.outer === tail.outer) return [];
  const forward = head.line === tail.line ? head.x < tail.x : head.line.top < tail.line.top;
  const [from, to] = forward ? [head.x + 4, tail.x - 4] : [head.x - 4, tail.x + 4];
  const label = `${relation.reviewed ? "✓ " : ""}${nameOf(relation.type)}`;
  const reach = textWidth(label, LABEL_SIZE) / 2 + 2;
  const piece = (line, from, to, ends) => {
    const middle = Math.min(Math.max((from + to) / 2, reach - 12), width - reach + 12);
    const [left, right] = [Math.min(from, to, middle - reach), Math.max(from, to, middle + reach)];
    return { line, from, to, left, right, middle, label, ...ends };
  };
  if (head.line === tail.line) return [piece(head.line, from, to, { leaves: true, arrives: true })];
  const [exit, entry] = forward ? [width + 12, -12] : [-12, width + 12];
  return [piece(head.line, from, exit, { leaves: true }), piece(tail.line, entry, to, { arrives: true })];
}

function stack(piece) {
  const below = piece.line.pieces.filter((other) => other.left < piece.right && piece.left < other.right);
  piece.lane = 1 + Math.max(0, ...below.map((other) => other.lane));
  piece.line.pieces.push(piece);
}

function draw({ relation, pieces }) {
  const shapes = pieces.map(({ line, from, to, middle, label, lane, leaves, arrives }) => {
    const [foot, y] = [line.y - 1, line.y - lane * LANE + 7];
    const d = `M${from},${leaves ? foot : y}V${y}H${to}${arrives ? `V${foot}m-2.5,-4l2.5,4l2.5,-4` : ""}`;
    const words = svg("text", { x: middle, y: y - 3, "font-size": LABEL_SIZE }, label);
    return [svg("path", { d, class: "target" }), svg("path", { d }), words];
  });
  return svg("g", { class: relation.counted ? "link" : "link uncounted", "data-finding": keyOf(relation) }, shapes);
}
