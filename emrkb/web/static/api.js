// Calls to the server, and what the user is told when one fails.

import { button, fill, h } from "./dom.js";
import { t } from "./language.js";
import { PHRASES } from "./words.js";

export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export async function call(method, path, body) {
  const headers = { Authorization: `Bearer ${localStorage.token}`, "Content-Type": "application/json" };
  const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Refusal(0, "");
  });
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({ detail: response.statusText })); // a proxy's is not JSON
  throw new Refusal(response.status, detail);
}

export const get = (path, query = {}) => call("GET", `${path}?${new URLSearchParams(query)}`);

export function explain(error) {
  if (!(error instanceof Refusal)) reportError(error);
  const phrase = `error_${error.status}` in PHRASES ? `error_${error.status}` : "error";
  const saysItAll = [401, 409].includes(error.status);
  return [h("strong", {}, t(phrase)), !saysItAll && h("p", {}, error.message)];
}

const message = document.getElementById("message");
export const hideMessage = () => fill(message);
export const showMessage = (error) =>
  fill(message, h("div", {}, explain(error)), button(t("close"), null, hideMessage));

/** One at a time: a second key press must not judge a finding that nobody has seen yet. */
export async function act(work) {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = "true";
  hideMessage();
  try {
    await work();
  } catch (error) {
    showMessage(error);
  } finally {
    document.body.ariaBusy = null;
  }
}
