"""Commands for the hospital's code tables and synonyms."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from emrkb import terminal
from emrkb.commands import options

if TYPE_CHECKING:
    from etl.workspace import Workspace

codes = typer.Typer(help="Code names by the hospital's ICD-10, ICD-9-CM-3 or drug table.", no_args_is_help=True)
synonyms = typer.Typer(help="Extend the shipped synonyms with the hospital's own.", no_args_is_help=True)

EntityType = Annotated[str, typer.Option("--type", metavar="TYPE", help="The entity type, such as Disease or Drug.")]


@codes.command("load")
def load_codes(
    table: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Codes with their terms.")],
    entity_type: EntityType,
    pairs: Annotated[
        list[Path] | None,
        typer.Option("--synonyms", exists=True, dir_okay=False, metavar="FILE", help="Names with their terms."),
    ] = None,
) -> None:
    """Make this the type's code table, and code the stored names. Later runs code their new ones."""
    from etl.coding import load_code_table, open_coder
    from warehouse.codes import count_coded

    with options.open_workspace() as workspace:
        _require_known(workspace, entity_type)
        loaded = load_code_table(workspace.warehouse, entity_type, table, pairs or [])
        with workspace.warehouse.reading() as session:
            coded, concepts = count_coded(session, entity_type)
            if pairs and (unknown := open_coder(session, entity_type).matcher.unknown_terms):
                terminal.warn(f"{len(unknown):,} terms of the synonyms are not in the table, such as {min(unknown)}.")
        print(f"Loaded {len(loaded.terms):,} terms and {len(loaded.pairs):,} synonyms.", end=" ")
        print(f"{coded:,} of {concepts:,} {entity_type} concepts have a code.")
        _update_graph(workspace)


@codes.command("match")
def match_codes(names: Annotated[list[str], typer.Argument(metavar="NAME...")], entity_type: EntityType) -> None:
    """Print the code that each name would get, as JSON Lines. It is null when unsure."""
    from etl.coding import open_coder

    with options.open_workspace() as workspace, workspace.warehouse.reading() as session:
        session.freeze()
        coder = open_coder(session, entity_type)
    for name, match in zip(names, coder.code_texts(names), strict=True):
        terminal.print_json({"name": name, "code": match.code, "term": match.term, "score": match.score})


@codes.command("remove")
def remove_codes(entity_type: EntityType) -> None:
    """Remove the type's code table, and its codes from both stores."""
    from warehouse.codes import remove_table

    with options.open_workspace() as workspace:
        with workspace.warehouse.writing() as session:
            if not remove_table(session, entity_type):
                raise typer.BadParameter(f"no code table is loaded for {entity_type}", param_hint="--type")
        _update_graph(workspace)


@synonyms.command("load")
def load_synonyms(
    files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False, metavar="FILE...")],
) -> None:
    """Make these the hospital's synonyms, in place of any loaded before, and regroup the stored names."""
    _replace_synonyms(files)


@synonyms.command("remove")
def remove_synonyms() -> None:
    """Go back to the shipped synonyms alone."""
    _replace_synonyms([])


def _replace_synonyms(files: list[Path]) -> None:
    from etl import grouping
    from etl.coding import code_new_names

    with options.open_workspace() as workspace:
        print(f"{grouping.load_synonyms(workspace.warehouse, files):,} stored names moved to another concept.")
        code_new_names(workspace.warehouse)
        _update_graph(workspace)


def _require_known(workspace: Workspace, entity_type: str) -> None:
    from warehouse.graph.schema import stored_schema

    with workspace.warehouse.reading() as session:
        types = stored_schema(session).labels
    if entity_type not in types and entity_type not in (
        types := sorted({*types, *workspace.model.config.schema.entities})
    ):
        raise typer.BadParameter(f"choose among {', '.join(types)}", param_hint="--type")


def _update_graph(workspace: Workspace) -> None:
    from warehouse.graph.store import update_graph

    if workspace.settings.load_graph and not workspace.warehouse.is_unused():
        with terminal.progress() as report:
            update_graph(workspace.graph, workspace.warehouse, partial(report, "Graph"))
