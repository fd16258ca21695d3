import { NAMES, PHRASES } from "./words.js";

export const language = localStorage.language ?? (navigator.language.startsWith("zh") ? "zh" : "en");
const column = language === "zh" ? 1 : 0;

export const t = (key, ...values) => PHRASES[key][column].replace(/\{(\d)\}/g, (_, place) => values[place]);

/** Of a type, an assertion or a relation. One from a hospital's own schema stands as it is. */
export const nameOf = (name) => (Object.hasOwn(NAMES, name) ? NAMES[name][column] : name);

export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${(100 * share).toFixed(1)}%`;
export const day = (time) => time?.slice(0, 10);
export const minute = (time) => time.slice(0, 16).replace("T", " ");

export function switchLanguage() {
  localStorage.language = language === "zh" ? "en" : "zh";
  location.reload();
}
