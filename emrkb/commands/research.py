"""Commands that take a researcher's own words."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

from emrkb import terminal
from emrkb.commands import options
from emrkb.commands.query import OutputFormat, Timeout
from emrkb.terminal import Format


def _many(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=f"{help} May be repeated.")


def _day(help: str) -> Any:
    return typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=help)


def cookbook(
    name: Annotated[str | None, typer.Argument(help="The query. Without one, they are listed.")] = None,
    parameters: Annotated[list[str] | None, typer.Argument(metavar="[PARAMETER=VALUE]...")] = None,
    show: Annotated[bool, typer.Option("--show", help="Print the query's Cypher instead.")] = False,
    sentences: Annotated[bool, typer.Option("--sentences", help="Give the evidence as sentences, not ids.")] = False,
    form: OutputFormat = Format.TABLE,
    timeout: Timeout = None,
) -> None:
    """Run a ready-made Cypher query by name."""
    from etl.cookbook.queries import LISTING, find_query, list_queries

    if name is None:
        terminal.print_rows(LISTING, [query.listing for query in list_queries().values()], form)
        return
    query, given = find_query(name), options.split_pairs(parameters, "PARAMETER=VALUE")
    if show:
        print(query.text, end="")
        return
    if len(given) < len(parameters or ()):
        raise typer.BadParameter("give each once, with commas between its words", param_hint="PARAMETER=VALUE")
    from etl.asking import refresh_embedded_graph
    from etl.cookbook.running import run_query

    with options.open_workspace(query_seconds=timeout) as workspace:
        with terminal.progress() as report:
            refresh_embedded_graph(workspace, partial(report, "Graph"))
        with run_query(workspace, query, given, sentences) as (answer, arguments):
            _tell(arguments.terms, arguments.warnings)
            first = list(islice(rows := iter(answer.rows), 1))
            terminal.print_rows(answer.columns, chain(first, rows), form)
    if not first:
        terminal.warn("the query found nothing.")


def cohort(
    include: Annotated[list[str] | None, _many("--include", "TERM", "Keep those who have it.")] = None,
    exclude: Annotated[list[str] | None, _many("--exclude", "TERM", "Drop those who have it, or may.")] = None,
    variables: Annotated[list[str] | None, _many("--variable", "TERM", "Add its columns.")] = None,
    after: Annotated[str | None, typer.Option(metavar="TERM", help="Say whether each variable came after it.")] = None,
    since: Annotated[datetime | None, _day("Read only notes of this day or later.")] = None,
    until: Annotated[datetime | None, _day("Read only notes of this day or earlier.")] = None,
    sections: Annotated[list[str] | None, _many("--section", "NAME", "Read only this section.")] = None,
    note_types: Annotated[list[str] | None, _many("--note-type", "NAME", "Read only notes of this type.")] = None,
    per: Annotated[str, typer.Option(metavar="patient|visit", help="What a row is.")] = "patient",
    evidence: Annotated[bool, typer.Option("--evidence", help="Add the sentences behind each variable.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="A .csv, .xlsx or .parquet to write.")] = None,
    form: OutputFormat = Format.TABLE,
) -> None:
    """Export one row a patient or visit, with what a paper must cite. Without --out, only show the main columns.

    A TERM is a word or a code, or several with commas between them, of which any will do: 胃癌,C16.
    It may end in a section or a note type: 胃癌@出院诊断.
    """
    from emrkb import export
    from etl.cohort.building import build_cohort
    from etl.cohort.columns import without_details
    from etl.cohort.definition import Definition

    definition = Definition(
        include=include or (),
        exclude=exclude or (),
        variables=variables or (),
        after=after,
        since=since.date() if since else None,
        until=until.date() if until else None,
        sections=sections or (),
        note_types=note_types or (),
        per=per,
        evidence=evidence,
    )
    if out:
        export.check_destination(out)
    with options.open_workspace() as workspace:
        built = build_cohort(workspace, definition)
    _tell(built.about["terms"], ())
    for step in built.about["counts"]:
        terminal.say(f"{step[f'{per}s']:>9,} {per}s {step['criterion']}")
    if out:
        terminal.say(f"Wrote {out}, and what a paper must cite to {export.save(built, out)}.")
    else:
        table = without_details(built.table) if form is Format.TABLE else built.table
        terminal.print_rows(table.column_names, export.rows_of(table), form)
    _tell({}, built.about["warnings"])


def _tell(terms: Mapping[str, Mapping[str, list[str]]], warnings: Iterable[str]) -> None:
    from etl.search.matches import abridge

    for term, lists in terms.items():
        for kind, names in lists.items():
            terminal.say(f"{term}, {kind.replace('_', ' ')}: {abridge(names)}")
    for warning in warnings:
        terminal.warn(warning)
