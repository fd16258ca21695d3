"""Commands that make and score models."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from emrkb import terminal
from emrkb.commands import options


class Architecture(StrEnum):
    JOINT = "joint"


class Encoder(StrEnum):
    COMPACT = "compact"
    TRANSFORMER = "transformer"


DEFAULT_EPOCHS = {Encoder.COMPACT: 12, Encoder.TRANSFORMER: 4}


def train(
    architecture: Annotated[Architecture, typer.Argument(metavar="ARCH", help="The architecture: joint.")],
    train: Annotated[list[Path], typer.Option(exists=True, metavar="FILE...", help="Labelled JSON Lines.")],
    dev: Annotated[
        Path, typer.Option(exists=True, metavar="FILE", help="Labels that choose the epoch and calibrate scores.")
    ],
    out: Annotated[
        Path, typer.Option(file_okay=False, metavar="DIR", help="The model folder. A stopped run resumes from it.")
    ],
    epochs: Annotated[int | None, typer.Option(min=1, help="By default 12, or 4 for a transformer.")] = None,
    schema: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="The types to learn. By default clinical.")
    ] = None,
    encoder: Annotated[Encoder, typer.Option(help="A transformer is more accurate, and far slower.")] = Encoder.COMPACT,
    base: Annotated[
        str, typer.Option(metavar="NAME|DIR|none", help="The Hugging Face encoder to start from.")
    ] = "google-bert/bert-base-chinese",
    layers: Annotated[int | None, typer.Option(min=1, help="How many layers the encoder has.")] = None,
    init: Annotated[
        str | None, typer.Option(metavar="NAME|DIR", help="Go on from this model, not from --base.")
    ] = None,
    teacher: Annotated[str | None, typer.Option(metavar="NAME|DIR", help="A model to distil.")] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(exists=True, metavar="PATH...", help="Notes for the teacher to read.")
    ] = None,
    terms: Annotated[
        list[str] | None, typer.Option(metavar="TYPE=FILE...", help="Names to swap into the labels, one a line.")
    ] = None,
    pace: Annotated[float, typer.Option(min=0, help="Multiplies the learning rates.")] = 1.0,
    batch_tokens: Annotated[int, typer.Option(min=1, help="Characters in one step.")] = 1024,
    seed: int = 0,
    device: options.Device = None,
) -> None:
    """Train a model on labelled notes, and write a folder that --model accepts."""
    if unlabelled and not teacher:
        raise typer.BadParameter("unlabelled notes need a --teacher to read them")
    from etl.unlabelled import read_texts
    from extraction.corpora import read_corpus, read_terms
    from extraction.models.folder import ModelFolder
    from extraction.schema import Schema
    from extraction.training.recipe import Recipe, train_model
    from extraction.training.trainer import Epoch, Schedule

    def show(epoch: Epoch) -> None:
        terminal.say(
            f"Epoch {epoch.number}: {epoch.seconds:.0f} s, loss {epoch.loss:.3f}; on dev, entity F1 "
            f"{epoch.entity_f1:.1f}, triple F1 {epoch.triple_f1:.1f}, assertions {epoch.assertion_accuracy:.1f}%"
        )

    settings = options.open_workspace(device=device).settings
    start = ModelFolder.find(init) if init else None
    types = start.config.schema if start and not schema else Schema.load(schema or "clinical")
    recipe = Recipe(
        types,
        read_corpus(train, types),
        read_corpus([dev], types),
        Schedule(epochs or DEFAULT_EPOCHS[encoder], pace, batch_tokens, seed),
        base=None if base == "none" else base,
        transformer=encoder is Encoder.TRANSFORMER,
        layers=layers,
        init=start,
        teacher=ModelFolder.find(teacher) if teacher else None,
        unlabelled=read_texts(unlabelled or [], settings),
        terms=read_terms(options.split_pairs(terms, "--terms"), types),
    )
    with terminal.progress() as report:
        model = train_model(recipe, out, settings.device, report, show)
    terminal.say(f"Wrote {model.version}. Use it with --model {out}")


def evaluate(
    files: Annotated[list[Path], typer.Argument(exists=True, metavar="FILE...", help="Labelled JSON Lines.")],
    as_json: options.Json = False,
    model: options.Model = None,
    device: options.Device = None,
) -> None:
    """Score a model against labelled notes."""
    from etl.annotation import annotate
    from extraction.corpora import read_corpus
    from extraction.scoring import score

    with options.open_workspace(model=model, device=device) as workspace:
        schema = workspace.model.config.schema
        labelled = read_corpus(files, schema)
        scores = score(labelled, list(annotate(workspace.extractor, (record["text"] for record in labelled))), schema)
        if as_json:
            terminal.print_json({"model": workspace.model.version, "notes": len(labelled), **scores})
        else:
            _show_scores(scores)


def _show_scores(scores: dict[str, Any]) -> None:
    figures = ("precision", "recall", "f1", "f1_interval", "relaxed_precision", "relaxed_f1", "support")
    for kind in ("entities", "triples", "confident_triples"):
        rows = {**scores[kind]["types"], "all (micro)": scores[kind], "all (macro)": {"f1": scores[kind]["macro_f1"]}}
        terminal.print_rows([kind, *figures], ([name, *map(own.get, figures)] for name, own in rows.items()))
        print()
    terminal.print_rows(["assertions", ""], scores["assertions"].items())
