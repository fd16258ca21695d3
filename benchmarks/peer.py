"""The tuned peer: a BERT that only tags, on sorted batches. ONNX Runtime int8 on a CPU, bfloat16 on a GPU.

Random weights cost the same as trained ones. Neither start-up nor splitting is counted.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
import transformers

from extraction.inference.batching import plan_batches
from extraction.inference.torch_engine import GPU_TOKENS
from extraction.models.vocabulary import PAD, Vocabulary
from extraction.text.sentences import split_notes

BERT_BASE = "google-bert/bert-base-chinese"
TAGS = 29  # B and I for each of 14 types, and O
CPU_SENTENCES = 8

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class Tagger(torch.nn.Module):
    def __init__(self, bert: torch.nn.Module) -> None:
        super().__init__()
        self.bert = bert

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.bert(input_ids=ids, attention_mask=mask).logits.argmax(dim=-1)


def timer_in_int8(notes: list[str], characters: int, base: str) -> Callable[[], float]:
    """It gives the seconds for all the notes, from those for a sample of that many characters."""
    import onnxruntime

    from extraction.models.export import export_float, quantise_whole

    tokenizer = transformers.AutoTokenizer.from_pretrained(base)
    tagger = Tagger(transformers.AutoModelForTokenClassification.from_pretrained(base, num_labels=TAGS)).eval()
    ids, mask = torch.ones((2, 8), dtype=torch.long), torch.ones((2, 8), dtype=torch.long).tril(6)
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "peer.onnx")
        export_float(tagger, {"ids": ids, "mask": mask}, ["tags"], path, free_axes=(0, 1))
        quantise_whole(path)
        session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])

    def tag(batch: list[str]) -> None:
        encoded = tokenizer(batch, padding=True, return_tensors="np")
        session.run(None, {"ids": encoded["input_ids"], "mask": encoded["attention_mask"]})

    sentences, share = sample_sentences(notes, characters)
    sentences.sort(key=len)
    batches = [sentences[start : start + CPU_SENTENCES] for start in range(0, len(sentences), CPU_SENTENCES)]
    tag(batches[-1])
    return lambda: time_each(tag, batches) / share


def seconds_in_bfloat16(notes: list[str], shape: Mapping[str, Any], device: str) -> float:
    """Of a second pass. It needs no download: `shape` is a Hugging Face configuration, and a character a token."""
    sentences = split_notes(notes)["text"].to_pylist()
    vocabulary, config = Vocabulary.covering(sentences), transformers.AutoConfig.for_model(**shape, num_labels=TAGS)
    tagger = Tagger(transformers.AutoModelForTokenClassification.from_config(config, attn_implementation="sdpa"))
    tagger.to(device, torch.bfloat16).eval()

    @torch.inference_mode()
    def tag(rows: np.ndarray) -> None:
        batch = vocabulary.encode([sentences[row] for row in rows])
        ids = torch.from_numpy(batch.pad(batch.tokens)).to(device)
        tagger(ids, ids != PAD).cpu()

    batches = plan_batches(np.array([*map(len, sentences)]) + 2, GPU_TOKENS)
    time_each(tag, batches)
    return time_each(tag, batches)


def sample_sentences(notes: list[str], characters: int) -> tuple[list[str], float]:
    """Those of some random notes, and the share of all characters that these hold."""
    shuffled = Random(0).sample(notes, len(notes))
    totals = np.cumsum([*map(len, shuffled)])
    last = min(int(np.searchsorted(totals, characters)), len(notes) - 1)
    return split_notes(shuffled[: last + 1])["text"].to_pylist(), totals[last] / totals[-1]


def time_each(work: Callable[[Any], object], items: Sequence[Any]) -> float:
    started = time.perf_counter()
    for item in items:
        work(item)
    return time.perf_counter() - started
