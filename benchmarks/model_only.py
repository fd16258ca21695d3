"""Times extraction alone beside the peer, with no store, settings or network: for a bare GPU machine."""

import argparse
import json
import time
from pathlib import Path

from benchmarks import INVENTED, peer
from extraction.inference.engines import resolve_device
from extraction.inference.extractor import Extractor
from extraction.models.folder import ModelFolder
from extraction.text.sentences import split_notes

PEER_CHARACTERS = 20_000


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.model_only", description=__doc__)
    parser.add_argument("notes", nargs="?", type=Path, default=INVENTED, help="JSON Lines with a field `text`")
    parser.add_argument("--model", default="clinical")
    parser.add_argument("--device", default="auto")
    arguments = parser.parse_args()

    with arguments.notes.open(encoding="utf-8-sig") as lines:
        notes = [json.loads(line)["text"] for line in lines if line.strip()]
    device, sentences = resolve_device(arguments.device), split_notes(notes)
    extractor = Extractor.open(ModelFolder.find(arguments.model), device)
    extractor.extract(sentences, notes)  # a GPU's first pass also sets it up
    started = time.perf_counter()
    extractor.extract(sentences, notes)
    own = sum(map(len, notes)) / (time.perf_counter() - started)
    other = peer.characters_per_second(notes, PEER_CHARACTERS, None, device)
    print(f"{device}: {own:,.0f} characters a second, {own / other:.1f} times the peer's {other:,.0f}")


if __name__ == "__main__":
    main()
