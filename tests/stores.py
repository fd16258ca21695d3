"""Helpers for tests that run the job and look into its stores."""

import json
from collections import Counter
from pathlib import Path

from etl.job import run_job
from warehouse.queries import ask_sql

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "samples"


def note(note_id, text, patient_id="P1", **fields):
    return {"note_id": note_id, "patient_id": patient_id, "text": text, **fields}


def dump(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row, default=str) + "\n" for row in rows))
    return path


def run(workspace, *paths):
    """The counts of a run that must succeed, and account for every row."""
    summary = run_job(workspace, paths)
    assert summary.failures == []
    counts = summary.counts
    assert counts["notes_read"] == sum(counts[f"notes_{x}"] for x in ("loaded", "unchanged", "skipped", "rejected"))
    return {name: count for name, count in counts.items() if count and name != "characters"}


def sql(workspace, query, **parameters):
    with ask_sql(workspace.warehouse, query, parameters) as answer:
        return [tuple(row) for row in answer.rows]


def cypher(workspace, query, **parameters):
    with workspace.graph.ask(query, parameters) as answer:
        return [tuple(row) for row in answer.rows]


def texts(workspace):
    return sorted(text for (text,) in sql(workspace, "SELECT text FROM notes"))


def warehouse_facts(workspace):
    """Without surrogate ids, so that two warehouses compare."""
    queries = [
        """SELECT n.text, n.note_type, CAST(n.noted_at AS text), n.department, n.sex, n.age, p.hospital_id FROM notes n
           LEFT JOIN crosswalk p ON p.kind = 'patient' AND p.id = n.patient_id""",
        """SELECT n.text, start_char, end_char, e.text, e.type, assertion, section, score, edge, c.name, x.code,
               CAST(date AS text), date_precision, CAST(date_end AS text), historical, number, unit, reviewed
           FROM entities e JOIN notes n ON n.id = e.note_id JOIN concepts c ON c.id = e.concept_id
           LEFT JOIN entity_codes x ON x.entity_id = e.id""",
        """SELECT h.text, h.start_char, r.type, t.text, t.start_char, r.score
           FROM relations r JOIN entities h ON h.id = r.head_id JOIN entities t ON t.id = r.tail_id""",
        "SELECT type, name, code FROM concepts",
    ]
    return [Counter(sql(workspace, query)) for query in queries]


def graph_facts(workspace):
    """Every node and edge, with surrogate ids replaced by what they stand for."""
    embedded = not workspace.settings.graph_url
    label, kind = ("label({})", "label(e)") if embedded else ("labels({})[0]", "type(e)")
    stands_for = {
        "Patient": dict(sql(workspace, "SELECT id, key FROM crosswalk WHERE kind = 'patient'")),
        "Visit": dict(sql(workspace, "SELECT id, key FROM crosswalk WHERE kind = 'visit'")),
        "entity": {row[0]: row[1:] for row in sql(workspace, "SELECT id, start_char, text FROM entities")},
    }

    def plain(name, properties):
        if "id" in properties:
            properties["id"] = stands_for[name][properties["id"]]
        if "entities" in properties:
            properties["entities"] = sorted(stands_for["entity"][entity] for entity in properties["entities"])
        return json.dumps([name, properties], sort_keys=True, default=str, ensure_ascii=False)

    nodes = cypher(workspace, f"MATCH (n) RETURN {label.format('n')}, n")
    edges = cypher(workspace, f"MATCH (a)-[e]->(b) RETURN {label.format('a')}, a, {kind}, e, {label.format('b')}, b")
    return (
        Counter(plain(*node) for node in nodes if node[0] != "Projection"),
        Counter((plain(*edge[:2]), plain(*edge[2:4]), plain(*edge[4:])) for edge in edges),
    )
