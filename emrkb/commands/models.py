"""Commands that make and score models."""

from __future__ import annotations

import json
import time
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from emrkb import terminal
from emrkb.commands import options
from extraction.architectures import ARCHITECTURES

if TYPE_CHECKING:
    from extraction.records import Record
    from extraction.training.recipe import Recipe
    from extraction.training.trainer import Epoch


class Encoder(StrEnum):
    COMPACT = "compact"
    TRANSFORMER = "transformer"


def _known_architecture(name: str) -> str:
    if name not in ARCHITECTURES:
        raise typer.BadParameter(f"choose among {', '.join(ARCHITECTURES)}")
    return name


def train(
    architecture: Annotated[
        str, typer.Argument(metavar="ARCH", callback=_known_architecture, help=f"{', '.join(ARCHITECTURES)}.")
    ],
    train: Annotated[list[Path], typer.Option(exists=True, metavar="FILE...", help="Labels, in any known layout.")],
    dev: Annotated[
        Path, typer.Option(exists=True, metavar="FILE", help="Labels that choose the epoch and calibrate scores.")
    ],
    out: Annotated[
        Path, typer.Option(file_okay=False, metavar="DIR", help="The model folder. A stopped run resumes from it.")
    ],
    epochs: Annotated[int | None, typer.Option(min=1, help="The most passes over the labels.")] = None,
    rate: Annotated[float | None, typer.Option(help="The encoder's peak learning rate.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    changes: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE...", help="Other settings, as in dropout=0.3.")
    ] = None,
    schema: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="The types to learn. By default, those of the labels.")
    ] = None,
    encoder: Annotated[Encoder | None, typer.Option(help="For joint, pipeline and casrel.")] = None,
    base: Annotated[
        str, typer.Option(metavar="NAME|PATH|none", help="The Hugging Face encoder or word2vec file to start from.")
    ] = "google-bert/bert-base-chinese",
    layers: Annotated[int | None, typer.Option(min=1, help="How many layers the encoder has.")] = None,
    init: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="Go on from this model, not from --base.")
    ] = None,
    teacher: Annotated[str | None, typer.Option(metavar="NAME|DIR", help="A model to distil.")] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(exists=True, metavar="PATH...", help="Notes for a teacher or for word2vec.")
    ] = None,
    terms: Annotated[
        list[str] | None, typer.Option(metavar="TYPE=FILE...", help="Names to swap into the labels, one a line.")
    ] = None,
    credit: Annotated[
        list[str] | None, typer.Option(metavar="TEXT...", help="For the card: whose data it is, on what terms.")
    ] = None,
    device: options.Device = None,
) -> None:
    """Train a model on labelled notes, and write a folder that --model accepts."""
    from etl.unlabelled import read_texts
    from extraction.corpora.reading import read_corpus, read_terms
    from extraction.corpora.schemas import choose_schema
    from extraction.models.folder import ModelFolder
    from extraction.schema import Schema
    from extraction.training.recipe import Recipe

    settings = options.open_workspace(device=device).settings
    start, master = (ModelFolder.find(name) if name else None for name in (init, teacher))
    given = Schema.load(schema) if schema else None
    labelled, held_out = read_corpus(train, given, terminal.warn), read_corpus([dev], given, terminal.warn)
    types = given or choose_schema([*labelled, *held_out], (m.config.schema for m in (start, master) if m))
    flags = {name: value for name, value in {"epochs": epochs, "rate": rate, "seed": seed}.items() if value is not None}
    recipe = Recipe(
        architecture,
        types,
        labelled,
        held_out,
        flags | {name: _parse_value(value) for name, value in options.split_pairs(changes, "--set").items()},
        encoder=encoder and encoder.value,
        base=None if base == "none" else base,
        layers=layers,
        init=start,
        teacher=master,
        unlabelled=read_texts(unlabelled or [], settings),
        terms=read_terms(options.split_pairs(terms, "--terms"), types),
        sources=credit or [path.name for path in (*train, dev)[:20] if path.suffix != ".ann"],
    )
    _show_cautions(recipe)

    from extraction.training.making import make_model

    with terminal.progress() as report:
        model = make_model(recipe, out, settings.device, report, _show_epoch)
    terminal.say(f"Wrote {model.version}. Use it with --model {out.resolve()}")


def _parse_value(text: str) -> Any:
    try:
        return json.loads(text.lower())
    except ValueError:
        return text


def _show_cautions(recipe: Recipe) -> None:
    from extraction.training.cautions import cautions

    for caution in cautions(recipe):
        terminal.warn(caution)


def _show_epoch(epoch: Epoch) -> None:
    figures = {"entity F1": epoch.entity_f1, "triple F1": epoch.triple_f1, "assertions": epoch.assertion_accuracy}
    on_dev = ", ".join(f"{name} {figure:.1f}" for name, figure in figures.items() if figure is not None)
    terminal.say(f"Epoch {epoch.number}: {epoch.seconds:.0f} s, loss {epoch.loss:.3f}; on dev, {on_dev}")


def evaluate(
    files: Annotated[list[Path], typer.Argument(exists=True, metavar="FILE...", help="Labels, in any known layout.")],
    against: Annotated[
        Path | None, typer.Option(exists=True, metavar="FILE", help="Score these labels of the same texts instead.")
    ] = None,
    errors: Annotated[bool, typer.Option("--errors", help="List the errors, with their sentences.")] = False,
    as_json: options.Json = False,
    model: options.Model = None,
    device: options.Device = None,
) -> None:
    """Score a model, or a second labelling, against labelled notes."""
    if against and model:
        raise typer.BadParameter("score either a --model or the labels in --against")
    from extraction.corpora.pairing import pair_by_text
    from extraction.corpora.reading import read_corpus
    from extraction.mistakes import Mistake, find_mistakes
    from extraction.scoring import score

    labelled = read_corpus(files)
    if against:
        second = read_corpus([against])
        labelled, predicted = pair_by_text(labelled, second)
        terminal.say(f"{len(predicted):,} of the {len(second):,} texts in {against} have labels on both sides.")
        report = {"notes": len(labelled), **score(labelled, predicted)}
    else:
        predicted, report = _score_model(labelled, model, device)
    mistakes = list(find_mistakes(labelled, predicted)) if errors else []
    if as_json:
        terminal.print_json(report | ({"errors": [mistake._asdict() for mistake in mistakes]} if errors else {}))
        return
    _show_scores(report)
    if errors:
        terminal.print_rows(Mistake._fields, mistakes)


def _score_model(labelled: list[Record], model: str | None, device: str | None) -> tuple[list[Record], dict[str, Any]]:
    from etl.annotation import annotate
    from extraction.errors import ExtractionError
    from extraction.scoring import score

    workspace = options.open_workspace(model=model, device=device)
    schema, types = workspace.model.config.schema, {e["type"] for record in labelled for e in record["entities"]}
    if unknown := ", ".join(sorted(types - schema.entities.keys())):
        if types.isdisjoint(schema.entities):
            raise ExtractionError(f"The model knows none of the labels' types ({unknown}). Name another with --model.")
        terminal.warn(f"the model does not know {unknown}, which count as missed.")
    extractor, texts = workspace.extractor, [record["text"] for record in labelled]
    list(annotate(extractor, [texts[0][:100]]))  # the first call also loads libraries
    started, cpu_started = time.perf_counter(), time.process_time()
    predicted = list(annotate(extractor, texts))
    return predicted, {
        "model": workspace.model.version,
        "notes": len(labelled),
        "characters": sum(map(len, texts)),
        "seconds": round(time.perf_counter() - started, 3),
        "cpu_seconds": round(time.process_time() - cpu_started, 3),
        **score(labelled, predicted, schema),
    }


def _show_scores(scores: dict[str, Any]) -> None:
    figures = ("precision", "recall", "f1", "f1_interval", "relaxed_precision", "relaxed_f1", "support")
    subsets = {name: own for name in ("nested", "coordinated") if (own := scores[f"{name}_entities"])["support"]}
    for kind in ("entities", "triples", *(["confident_triples"] if "model" in scores else [])):
        own = scores[kind]
        rows = [*own["types"].items(), ("all (micro)", own), ("all (macro)", {"f1": own["macro_f1"]})]
        rows += subsets.items() if kind == "entities" else ()
        if own["types"]:
            terminal.print_rows([kind, *figures], ([name, *map(row.get, figures)] for name, row in rows))
            print()
    if scores["assertions"]["support"]:
        terminal.print_rows(["assertions", ""], scores["assertions"].items())
        print()
