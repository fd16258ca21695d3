"""What a model folder says about itself: a card for people, its figures as JSON, and its learning curves."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from extraction.models.folder import ModelFolder
from extraction.records import Record
from extraction.training.recipe import Recipe
from extraction.training.trainer import Epoch, best_of

CARD, REPORT, CURVES = "card.md", "training.json", "curves.png"


def write_card(model: ModelFolder, recipe: Recipe, history: Sequence[Epoch], scores: Mapping[str, Any]) -> None:
    schedule = asdict(recipe.schedule)
    report = {"schedule": schedule, "epochs": [*map(asdict, history)], "dev": scores}
    (model.path / REPORT).write_text(json.dumps(report, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    _draw_curves(history, model.path / CURVES)
    sections = [
        f"# {_code(model.version)}",
        _describe_model(model, recipe),
        "## Data",
        _table(
            ["", "Records", "Characters", "Entities", "Relations"],
            [["Train", *_sizes(recipe.labelled)], ["Dev", *_sizes(recipe.dev)]],
        ),
        "\n".join(f"- {_code(source)}" for source in recipe.sources),
        "## Training",
        ", ".join(_code(f"{name}={json.dumps(own)}") for name, own in (schedule | recipe.settings).items()),
        f"Kept epoch {best_of(history).number} of {len(history)}, which took {sum(e.seconds for e in history):,.0f} s.",
        f"![Loss and dev F1 by epoch]({CURVES})",
        "## Scores on dev",
        "Dev chose the epoch and the thresholds, so these flatter the model. `emrkb evaluate` scores it on a test set.",
        _score_table("Entities", scores["entities"]),
        _score_table("Triples", scores["triples"]) if model.config.finds_relations else "",
    ]
    (model.path / CARD).write_text("\n\n".join(filter(None, sections)) + "\n", "utf-8", "backslashreplace")


def _describe_model(model: ModelFolder, recipe: Recipe) -> str:
    pretrained = recipe.base and recipe.encoder_kind != "window"
    start = recipe.init.version if recipe.init else Path(recipe.base or "").name if pretrained else None
    sentences = [
        f"A `{recipe.architecture}` model with a {recipe.encoder_kind} encoder.",
        f"It started from {_code(start)}." if start else "",
        f"It was taught by {_code(recipe.teacher.version)}." if recipe.teacher else "",
        f"It also read {len(recipe.unlabelled):,} unlabelled notes." if recipe.unlabelled else "",
        "The default model judges whether its entities are denied." if model.config.borrows else "",
    ]
    return " ".join(filter(None, sentences))


def _sizes(records: Sequence[Record]) -> list[str]:
    counts = zip(*((1, len(r["text"]), len(r["entities"]), len(r["relations"])) for r in records), strict=True)
    return [f"{sum(own):,}" for own in counts]


def _score_table(title: str, scores: Mapping[str, Any]) -> str:
    rows = {_code(name): own for name, own in scores["types"].items()} | {"All": scores}
    figures = ("precision", "recall", "f1", "relaxed_f1", "support")
    header = [title, "Precision", "Recall", "F1", "Relaxed F1", "Labelled"]
    return _table(header, ([name, *map(own.get, figures)] for name, own in rows.items()))


def _table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", r"\|") for cell in line) + " |" for line in lines)


def _code(text: str) -> str:
    """Names come from users' files, and must not become Markdown."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"


def _draw_curves(history: Sequence[Epoch], path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(8, 3), layout="constrained")
    losses, scores = figure.subplots(1, 2)
    numbers = [epoch.number for epoch in history]
    losses.plot(numbers, [epoch.loss for epoch in history], marker=".")
    scores.plot(numbers, [epoch.entity_f1 for epoch in history], marker=".", label="entities")
    if history[0].triple_f1 is not None:
        scores.plot(numbers, [epoch.triple_f1 for epoch in history], marker=".", label="triples")
    scores.axvline(best_of(history).number, color="grey", linestyle=":", label="kept")
    scores.legend()
    for axes, title in ((losses, "Training loss a character"), (scores, "F1 on dev")):
        axes.set(title=title, xlabel="epoch")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    figure.savefig(path)
