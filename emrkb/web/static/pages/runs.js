import { h } from "../dom.js";
import { minute, number, t } from "../language.js";
import { pagedTable, section } from "../tables.js";

const COUNTS =
  "notes_read notes_loaded notes_unchanged notes_skipped notes_rejected entities relations findings_rejected";

export async function runsPage() {
  const outcome = (run) => (run.failures ? "failed" : "succeeded");
  const notices = ({ failures, warnings }) =>
    (failures || warnings) && [
      failures && h("p", { class: "failed" }, failures),
      warnings && h("p", { class: "warned" }, warnings),
    ];
  const columns = [
    [t("finished"), (run) => h("span", { title: run.name }, minute(run.finished_at)), "short"],
    [t("runKind"), (run) => t(`run_${run.kind}`), "short"],
    [t("outcome"), (run) => h("span", { class: outcome(run) }, t(outcome(run))), "short"],
    ...COUNTS.split(" ").map((name) => [t(name), (run) => number(run[name]), "number"]),
  ];
  const [runs, failed, rejects] = await Promise.all([
    pagedTable("runs", {}, columns, notices),
    pagedTable("failed-sources", {}, [
      [t("source"), (source) => source.location],
      [t("reason"), (source) => source.error],
    ]),
    pagedTable("rejects", {}, [
      [t("source"), (reject) => reject.source],
      [t("position"), (reject) => reject.position],
      [t("reason"), (reject) => reject.reason],
    ]),
  ]);
  return [section(t("runs"), runs), failed && section(t("failedSources"), failed), section(t("rejects"), rejects)];
}
