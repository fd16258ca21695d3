"""Times extraction from Parquet to Arrow on a GPU, beside the peer. It needs no store, settings or network."""

import argparse
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from benchmarks import INVENTED, peer
from benchmarks.prompted import PromptedEngine
from benchmarks.rows import Race
from extraction.inference.engines import count_workers, resolve_device
from extraction.inference.extractor import Extractor
from extraction.inference.threads import map_ahead
from extraction.inference.torch_engine import GPU_TOKENS, TorchEngine
from extraction.models.folder import DEFAULT_MODEL, ModelFolder
from extraction.models.storage import build_network, load_network
from extraction.text.sentences import split_notes

BERT_BASE_SHAPE = {"model_type": "bert"}
SHARD_CHARACTERS = 250_000
TIMED_CHARACTERS = 20_000_000  # a GPU reads a million too quickly to time


def measure(
    notes: list[str],
    folder: Path,
    device: str,
    shape: Mapping[str, Any] = BERT_BASE_SHAPE,
    characters: int = TIMED_CHARACTERS,
) -> Iterator[Race]:
    shards, model = _write_shards(notes, folder), ModelFolder(DEFAULT_MODEL)
    rounds = -(-characters // sum(map(len, notes)))
    against = "BERT tagging only, bfloat16", peer.seconds_in_bfloat16(notes, shape, device)

    default = TorchEngine.for_inference(load_network(model), device, count_workers())
    yield Race("Default model", _time(Extractor(model.config, default, reuse_repeats=False), shards, rounds), *against)

    config = replace(model.config, encoder={"kind": "transformer", "config": shape})
    joint = PromptedEngine(default, TorchEngine.for_inference(build_network(config), device, count_workers()))
    yield Race("BERT `joint`", _time(Extractor(config, joint, reuse_repeats=False), shards, rounds), *against)


def seconds_around_the_network(notes: list[str], folder: Path, device: str) -> float:
    """What is left when the network takes no time. No GPU can make extraction quicker than this."""
    model = ModelFolder(DEFAULT_MODEL)
    engine = PromptedEngine(Extractor.open(model, device).engine, None)
    engine.token_budget, engine.overhead = GPU_TOKENS, TorchEngine.overhead
    return _time(Extractor(model.config, engine, reuse_repeats=False), _write_shards(notes, folder), rounds=10)


def _write_shards(notes: list[str], folder: Path) -> list[Path]:
    shard_of = np.cumsum([*map(len, notes)]) // SHARD_CHARACTERS
    shards = []
    for number in np.unique(shard_of):
        own = [notes[row] for row in np.flatnonzero(shard_of == number)]
        shards.append(folder / f"shard-{number}")
        parquet.write_table(pa.table({"text": own}), shards[-1].with_suffix(".notes"))
        parquet.write_table(split_notes(own), shards[-1].with_suffix(".sentences"))
    return shards


def _time(extractor: Extractor, shards: Sequence[Path], rounds: int) -> float:
    """Seconds a round, after one that sets the device up. Shards overlap as they do in the DAG's `extract` task."""

    def extract(shard: Path) -> object:
        notes, sentences = (
            parquet.ParquetFile(shard.with_suffix(suffix)).read(use_threads=False)
            for suffix in (".notes", ".sentences")
        )
        return extractor.extract(sentences, notes["text"].to_pylist())

    for shard in shards:
        extract(shard)
    started = time.perf_counter()
    for _ in map_ahead(extract, [*shards] * rounds, extractor.shards_at_once):
        pass
    return (time.perf_counter() - started) / rounds


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.model_only", description=__doc__)
    parser.add_argument("notes", nargs="?", type=Path, default=INVENTED, help="JSON Lines with a field `text`")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--characters", type=int, default=TIMED_CHARACTERS, help="how many to time emrkb on")
    arguments = parser.parse_args()

    with arguments.notes.open(encoding="utf-8-sig") as lines:
        notes = [json.loads(line)["text"] for line in lines if line.strip()]
    total, device = sum(map(len, notes)), resolve_device(arguments.device)
    with TemporaryDirectory() as scratch:
        for race in measure(notes, Path(scratch), device, characters=arguments.characters):
            speed, times = total / race.seconds, race.peer_seconds / race.seconds
            print(f"{race.what}: {speed:,.0f} characters a second, {times:.2f} times {race.peer}")


if __name__ == "__main__":
    main()
