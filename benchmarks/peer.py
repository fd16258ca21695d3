"""The tuned peer: a BERT that only tags, on sorted batches. ONNX Runtime int8 on a CPU, bfloat16 on a GPU."""

import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import torch
import transformers

from extraction.models.vocabulary import PAD, Vocabulary
from extraction.text.sentences import split_notes

TAGS = 29  # B and I for each of 14 types, and O
BATCH_SIZE = {"cpu": 8, "cuda": 256}
Tag = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Tagger(torch.nn.Module):
    """Random weights cost the same as trained ones. The head has them; without `base`, all of bert-base does."""

    def __init__(self, base: str | None) -> None:
        super().__init__()
        tagger = transformers.AutoModelForTokenClassification
        self.bert = (
            tagger.from_pretrained(base, num_labels=TAGS)
            if base
            else tagger.from_config(transformers.AutoConfig.for_model("bert", num_labels=TAGS))
        )

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.bert(input_ids=ids, attention_mask=mask).logits.argmax(dim=-1)


def characters_per_second(notes: list[str], characters: int, base: str | None, device: str) -> float:
    """On a random sample of the notes, or on a GPU all of them. Start-up and splitting are not counted."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    sample = Random(0).sample(notes, len(notes))
    if device == "cpu":
        sample = sample[: int(np.searchsorted(np.cumsum([*map(len, sample)]), characters)) + 1]
    sentences = sorted(split_notes(sample)["text"].to_pylist(), key=len)
    batches = [sentences[start : start + BATCH_SIZE[device]] for start in range(0, len(sentences), BATCH_SIZE[device])]
    tokenizer = transformers.AutoTokenizer.from_pretrained(base) if base else None
    by_character = Vocabulary.covering(sentences)
    tag = (_on_cpu if device == "cpu" else _on_gpu)(Tagger(base).eval())

    def run(batch: list[str]) -> None:
        if tokenizer:
            ids = tokenizer(batch, padding=True, return_tensors="np")["input_ids"]
        else:
            encoded = by_character.encode(batch)
            ids = encoded.pad(encoded.tokens)
        tag(ids, (ids != PAD).astype(np.int64))

    run(batches[-1])
    started = time.perf_counter()
    for batch in batches:
        run(batch)
    return sum(map(len, sample)) / (time.perf_counter() - started)


def _on_cpu(tagger: Tagger) -> Tag:
    import onnxruntime

    from extraction.models.export import export_float, quantise_whole

    ids, mask = torch.ones((2, 8), dtype=torch.long), torch.ones((2, 8), dtype=torch.long).tril(6)
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "peer.onnx")
        export_float(tagger, {"ids": ids, "mask": mask}, ["tags"], path, free_axes=(0, 1))
        quantise_whole(path)
        session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    return lambda ids, mask: session.run(None, {"ids": ids, "mask": mask})[0]


def _on_gpu(tagger: Tagger) -> Tag:
    tagger.to("cuda", torch.bfloat16).requires_grad_(False)
    return lambda ids, mask: tagger(torch.from_numpy(ids).cuda(), torch.from_numpy(mask).cuda()).cpu().numpy()
