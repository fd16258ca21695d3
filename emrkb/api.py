"""The Python API. Each call imports what it needs, so that `import emrkb` is instant.

`settings` are those of emrkb.toml, such as `home` or `warehouse_url`. They beat the EMRKB_* variables and the file.
"""

from __future__ import annotations

import json
import warnings
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from etl.workspace import Workspace
    from extraction.inference.extractor import Extractor
    from extraction.records import Record
    from warehouse.queries import Answer

Terms = str | Iterable[str]
_extractors: dict[tuple[str, str], Extractor] = {}  # by the model's version and the device


def extract(texts: str | Iterable[str], **settings: Any) -> list[Record]:
    """One record a text, in order, with its entities and relations. Nothing is masked or stored."""
    from etl.annotation import annotate

    texts = [texts] if isinstance(texts, str) else list(texts)
    if wrong := [place for place, text in enumerate(texts) if not isinstance(text, str)]:
        raise TypeError(f"Text {wrong[0]} is a {type(texts[wrong[0]]).__name__}. For empty cells, use .fillna('').")
    with _open(settings) as workspace:
        if (key := (workspace.model.version, workspace.settings.device)) not in _extractors:
            _extractors[key] = workspace.extractor
    return list(annotate(_extractors[key], (text.encode(errors="replace").decode() for text in texts)))


def sql(query: str, parameters: Mapping[str, Any] | None = None, **settings: Any) -> pd.DataFrame:
    """A read-only query on the warehouse. Write a parameter as `:name`, and a list as `IN :names`."""
    from emrkb.parameters import plain_parameters
    from etl import asking

    with _open(settings) as workspace, asking.sql(workspace, query, plain_parameters(parameters)) as answer:
        return _frame(answer)


def cypher(query: str, parameters: Mapping[str, Any] | None = None, **settings: Any) -> pd.DataFrame:
    """A read-only query on the graph. Write a parameter as `$name`."""
    from emrkb.parameters import plain_parameters
    from etl import asking

    with _open(settings) as workspace, asking.cypher(workspace, query, plain_parameters(parameters)) as answer:
        return _frame(answer)


def cookbook(
    name: str | None = None, parameters: Mapping[str, Any] | None = None, *, sentences: bool = False, **settings: Any
) -> pd.DataFrame:
    """A ready-made query, whose `attrs["terms"]` has the names that each term matched. Without a name, their list."""
    from emrkb.parameters import plain_parameters
    from etl.cookbook.queries import LISTING, find_query, list_queries
    from etl.cookbook.running import run_query
    from warehouse.queries import Answer

    if name is None:
        return _frame(Answer(LISTING, [query.listing for query in list_queries().values()]))
    query, given = find_query(name), plain_parameters(parameters)
    with _open(settings) as workspace, run_query(workspace, query, given, sentences) as (answer, arguments):
        frame = _frame(answer)
    frame.attrs["terms"] = arguments.terms
    _warn(arguments.warnings)
    return frame


def cohort(
    include: Terms = (),
    exclude: Terms = (),
    variables: Terms = (),
    *,
    after: str | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    sections: Terms = (),
    note_types: Terms = (),
    per: str = "patient",
    evidence: bool = False,
    out: Path | str | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """As `emrkb cohort`. The table's `attrs` hold what a paper must cite, and `out` writes both to files."""
    from emrkb import export
    from emrkb.parameters import plain_day, plain_terms
    from etl.cohort.building import build_cohort
    from etl.cohort.definition import Definition
    from warehouse.queries import Answer

    definition = Definition(
        include=plain_terms(include),
        exclude=plain_terms(exclude),
        variables=plain_terms(variables),
        after=after,
        since=plain_day("since", since),
        until=plain_day("until", until),
        sections=plain_terms(sections),
        note_types=plain_terms(note_types),
        per=per,
        evidence=bool(evidence),
    )
    if out:
        export.check_destination(Path(out))
    with _open(settings) as workspace:
        built = build_cohort(workspace, definition)
    if out:
        export.save(built, Path(out))
    frame = _frame(Answer(built.table.column_names, export.rows_of(built.table)))
    frame.attrs = json.loads(export.to_json(built))  # plain values, which to_parquet can keep
    _warn(built.about["warnings"])
    return frame


def _open(settings: Mapping[str, Any]) -> Workspace:
    from etl.settings import Settings
    from etl.workspace import Workspace

    return Workspace(Settings.load(**settings))


def _frame(answer: Answer) -> pd.DataFrame:
    """A column of ids stays whole numbers when one of them is null."""
    import pandas as pd

    rows = [tuple(row) for row in answer.rows]
    frame = pd.DataFrame(rows, columns=list(answer.columns))
    for place, column in enumerate(zip(*rows, strict=True)):
        if {*map(type, column)} == {int, type(None)}:
            frame.isetitem(place, pd.array(column, dtype="Int64"))
    return frame


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
