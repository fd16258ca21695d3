// Builds elements. Strings become text nodes, and nothing is ever parsed as HTML.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of present(children)) element.append(child);
  return element;
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "hue") element.style.setProperty("--hue", value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const KEY_CAPS = { arrowleft: "←", arrowright: "→", escape: "Esc", enter: "↵" };

/** Pressing `key` anywhere on the page clicks it. */
export const button = (label, key, onclick, attributes = {}) =>
  h(
    "button",
    { type: "button", "data-key": key, onclick, ...attributes },
    label,
    key && h("kbd", {}, KEY_CAPS[key] ?? key.toUpperCase()),
  );

export const facts = (...pairs) =>
  h(
    "dl",
    {},
    pairs.filter(Boolean).map(([name, ...value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );

const ruler = document.createElement("canvas").getContext("2d");
const { fontFamily } = getComputedStyle(document.body);

export function textWidth(text, pixels) {
  ruler.font = `${pixels}px ${fontFamily}`;
  return ruler.measureText(text).width;
}
