"""Starts a network from a Hugging Face encoder: all of it, or just its character embeddings."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from extraction.errors import ExtractionError
from extraction.models.folder import ModelConfig
from extraction.models.joint import JointModel
from extraction.models.vocabulary import CLOSE, OPEN, PAD, UNKNOWN, Vocabulary
from extraction.schema import Schema
from extraction.text.cleaning import clean


def start_compact(
    schema: Schema, texts: Iterable[str], base: str | None, **shape: Any
) -> tuple[ModelConfig, JointModel]:
    """With the embeddings of `base` reduced by PCA, or random ones without it."""
    if base is None:
        config = ModelConfig(schema, {"kind": "compact", **shape}, Vocabulary.covering(texts))
        return config, JointModel(config)
    _, vocabulary, embeddings = _load(base, texts)
    config = ModelConfig(schema, {"kind": "compact", **shape}, vocabulary)
    network = JointModel(config)
    own = network.get_parameter("reader.encoder.embedding.weight").data
    centred = embeddings - embeddings.mean(dim=0)
    reduced = centred @ torch.linalg.svd(centred, full_matrices=False).Vh[: own.shape[1]].T
    own[PAD + 1 :, : reduced.shape[1]] = 0.5 * reduced[PAD + 1 :] / reduced.std()
    return config, network


def start_transformer(
    schema: Schema, texts: Iterable[str], base: str, layers: int | None
) -> tuple[ModelConfig, JointModel]:
    """With the first `layers` layers of `base`, or all of them."""
    pretrained, vocabulary, embeddings = _load(base, texts)
    settings = pretrained.config.to_diff_dict()
    settings["num_hidden_layers"] = min(layers or settings["num_hidden_layers"], settings["num_hidden_layers"])
    settings["attention_probs_dropout_prob"] = 0.0  # with it, a CPU cannot use fused attention
    config = ModelConfig(schema, {"kind": "transformer", "config": settings}, vocabulary)
    network = JointModel(config)
    pretrained.set_input_embeddings(torch.nn.Embedding.from_pretrained(embeddings))
    network.get_submodule("reader.encoder.transformer").load_state_dict(pretrained.state_dict(), strict=False)
    return config, network


def _load(base: str, texts: Iterable[str]) -> tuple[Any, Vocabulary, Tensor]:
    """The encoder, a vocabulary of its characters and the texts', and an embedding for each of them."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer, pretrained = (
            transformers.AutoTokenizer.from_pretrained(base),
            transformers.AutoModel.from_pretrained(base),
        )
    except (OSError, ValueError) as error:
        raise ExtractionError(
            f"Cannot load the encoder {base}. Without internet, copy its folder here and name it with --base."
        ) from error
    known = {
        token: row for token, row in tokenizer.get_vocab().items() if len(token) == 1 and clean(token).text == token
    }
    vocabulary = Vocabulary.covering(texts, known)
    rows = torch.tensor([known.get(character, -1) for character in vocabulary.characters])
    marks = tokenizer.pad_token_id, tokenizer.unk_token_id, tokenizer.cls_token_id, tokenizer.sep_token_id
    rows[[PAD, UNKNOWN, OPEN, CLOSE]] = torch.tensor(marks)
    table = pretrained.get_input_embeddings().weight.data
    fresh = table[tokenizer.unk_token_id] + 0.5 * table.std() * torch.randn(len(rows), table.shape[1])
    return pretrained, vocabulary, torch.where(rows[:, None] >= 0, table[rows], fresh)
