import { act, get } from "./api.js";
import { button, h } from "./dom.js";
import { t } from "./language.js";

const PAGE = 20;

/** A table that fetches more on request, or null if it has no rows. A column is [heading, cell of a row, class]. */
export async function pagedTable(path, query, columns, below = () => null) {
  const body = h("tbody");
  const more = button(t("more"), null, () => act(extend));
  let skip = 0;

  async function extend() {
    const rows = await get(path, { ...query, count: PAGE, skip });
    for (const row of rows) {
      body.append(
        h(
          "tr",
          {},
          columns.map(([, cell, kind]) => h("td", { class: kind }, cell(row))),
        ),
      );
      const remark = below(row);
      if (remark) body.append(h("tr", { class: "remark" }, h("td", { colspan: columns.length }, remark)));
    }
    skip += rows.length;
    more.hidden = rows.length < PAGE;
  }

  await extend();
  const headings = h(
    "tr",
    {},
    columns.map(([heading, , kind]) => h("th", { class: kind }, heading)),
  );
  return skip ? h("div", { class: "card rows" }, h("table", {}, h("thead", {}, headings), body), more) : null;
}

export const section = (title, table) =>
  h("section", {}, h("h2", {}, title), table ?? h("p", { class: "faint" }, t("none")));
