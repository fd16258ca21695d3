// A concept between two columns of its neighbours. Each has a row of its own, so no label covers another.

import { act } from "./api.js";
import { svg, textWidth } from "./dom.js";
import { hueOf } from "./findings.js";
import { nameOf, number } from "./language.js";

const [HALF_WIDTH, ROW, NAME_SIZE] = [420, 42, 14];
const [BEND, COLUMN] = [125, 265]; // from the middle: where an edge straightens, and where it ends

export function drawGraph(concept, onchoose) {
  const arrives = (triple) => triple.tail.id === concept.id;
  const triples = [...concept.triples].sort((a, b) => arrives(b) - arrives(a) || a.type.localeCompare(b.type));
  const rows = Math.ceil(triples.length / 2);
  const columns = [triples.slice(0, rows), triples.slice(rows)];
  const strongest = Math.max(1, concept.triples[0].patients);
  const centre = node(concept, 0, 0, 0);

  const spokes = columns.map((column, right) =>
    column.map((triple, row) => {
      const [side, y] = [right ? 1 : -1, (row - (column.length - 1) / 2) * ROW];
      const [inner, bend, outer] = [centre.width / 2 + 2, BEND, COLUMN - 2].map((x) => side * x);
      const curve = `M${inner},0C${(inner + bend) / 2},0 ${(inner + bend) / 2},${y} ${bend},${y}H${outer}`;
      const [tip, back] = arrives(triple) ? [bend, side * 8] : [outer, side * -8];
      const label = `${nameOf(triple.type)} · ${number(triple.patients)}`;
      const other = arrives(triple) ? triple.head : triple.tail;
      const onclick = () =>
        act(async () => {
          await onchoose(triple);
          for (const own of graph.querySelectorAll(".link")) own.classList.toggle("chosen", own === edge);
        });
      const edge = svg(
        "g",
        {
          class: "link",
          role: "button",
          tabindex: 0,
          "aria-label": `${triple.head.name} ${label} ${triple.tail.name}`,
          onclick,
        },
        svg("path", { d: curve, class: "target" }),
        svg("path", {
          d: `${curve}M${tip + back},${y - 4}L${tip},${y}l${back},4`,
          "stroke-width": 1 + (2 * triple.patients) / strongest,
        }),
        svg("text", { x: (bend + outer) / 2, y: y - 7, "font-size": 12 }, label),
      );
      return [edge, node(other, side * COLUMN, y, side).element];
    }),
  );
  const height = (rows + 0.5) * ROW;
  const graph = svg(
    "svg",
    { class: "graph", viewBox: `${-HALF_WIDTH} ${-height / 2} ${2 * HALF_WIDTH} ${height}` },
    spokes,
    centre.element,
  );
  return graph;
}

/** It grows from x towards `side`, or both ways if that is 0. */
function node({ id, type, name }, x, y, side) {
  let shown = name;
  for (const kept = [...name]; textWidth(shown, NAME_SIZE) > HALF_WIDTH - COLUMN - 24; shown = `${kept.join("")}…`)
    kept.pop();
  const width = textWidth(shown, NAME_SIZE) + 20;
  const middle = x + (side * width) / 2;
  const element = svg(
    "a",
    { href: `#/concepts/${id}`, class: side ? "node" : "node centre", hue: hueOf(type) },
    svg("title", {}, `${name} · ${nameOf(type)}`),
    svg("rect", { x: middle - width / 2, y: y - 14, width, height: 28, rx: 14 }),
    svg("text", { x: middle, y: y + 5, "font-size": NAME_SIZE }, shown),
  );
  return { element, width };
}
