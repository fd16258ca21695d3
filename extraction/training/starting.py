"""Builds the network that a recipe starts from."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from extraction.architectures.pipeline.questions import MARKS
from extraction.errors import ExtractionError
from extraction.models.encoders import Encoder
from extraction.models.folder import ModelConfig, ModelFolder
from extraction.models.network import Network
from extraction.models.storage import build_network, load_network
from extraction.models.vocabulary import PAD, UNKNOWN, Vocabulary
from extraction.text.cleaning import clean
from extraction.training.pretrained import VECTOR_SPREAD, Pretrained, scatter_around, train_word2vec
from extraction.training.recipe import TRANSFORMERS, Recipe


def start_network(recipe: Recipe) -> Network:
    terms = [term for names in recipe.terms.values() for term in names]
    texts = [clean(text).text for text in (*(r["text"] for r in recipe.labelled), *recipe.unlabelled, *terms)]
    if recipe.init:
        return _from_model(recipe, recipe.init, texts)
    base = Pretrained(recipe.base) if recipe.base and recipe.encoder_kind != "window" else None
    vocabulary = Vocabulary.covering(texts, [*MARKS, *(base.rows if base else ())])
    if recipe.encoder_kind in TRANSFORMERS:
        return _from_transformer(recipe, vocabulary, base)
    # With a teacher there is too much text to learn by heart.
    compact = {"layers": recipe.layers or 2, "dropout": 0.1 if recipe.teacher else 0.2}
    network = _build(recipe, vocabulary, compact if recipe.encoder_kind == "compact" else {})
    for encoder in _encoders(network):
        vectors = encoder.get_parameter("embedding.weight").data.mul_(VECTOR_SPREAD)
        if base:
            reduced = base.reduced_embeddings(vocabulary.characters, vectors.shape[1])
            vectors[PAD + 1 :, : reduced.shape[1]] = reduced[PAD + 1 :]
        if recipe.settings.get("domain_vectors"):
            vectors[:] = train_word2vec(vectors, vocabulary.characters, texts, recipe.schedule.seed)
    return network


def _from_transformer(recipe: Recipe, vocabulary: Vocabulary, base: Pretrained | None) -> Network:
    if not (base and base.transformer):
        raise ExtractionError("A transformer starts from a Hugging Face encoder: name one with --base.")
    shape = base.transformer.config.to_diff_dict()
    shape["num_hidden_layers"] = min(recipe.layers or shape["num_hidden_layers"], shape["num_hidden_layers"])
    shape["attention_probs_dropout_prob"] = 0.0  # it costs a CPU more than it gains
    network = _build(recipe, vocabulary, {"config": shape})
    base.transformer.set_input_embeddings(nn.Embedding.from_pretrained(base.embeddings(vocabulary.characters)))
    for encoder in _encoders(network):
        encoder.get_submodule("transformer").load_state_dict(base.transformer.state_dict(), strict=False)
    return network


def _from_model(recipe: Recipe, model: ModelFolder, texts: Sequence[str]) -> Network:
    """All of the model or, for other types or another architecture, its encoder. It gains the characters it lacks."""
    source, known = load_network(model), model.config.vocabulary.characters
    fixed = recipe.encoder_kind == "window"  # its features are numbered by the size of the vocabulary
    new = "" if fixed else "".join(sorted(set(Vocabulary.covering(texts, MARKS).characters) - set(known)))
    network = _build(recipe, Vocabulary(known + new), model.config.encoder)

    def weights_of(module: nn.Module) -> dict[str, Tensor]:
        return {
            name: torch.cat([own, scatter_around(own[UNKNOWN], own, len(new))])
            if name.endswith(("embedding.weight", "word_embeddings.weight"))
            else own
            for name, own in module.state_dict().items()
        }

    if not recipe.resumes_init:
        for encoder in _encoders(network):
            encoder.load_state_dict(weights_of(_encoders(source)[0]))
        return network
    try:
        network.load_state_dict(weights_of(source))
    except RuntimeError as error:
        raise ExtractionError(f"These settings change the shape of {model.path}, so it cannot be --init.") from error
    return network


def _build(recipe: Recipe, vocabulary: Vocabulary, shape: Mapping[str, Any]) -> Network:
    encoder = {**shape, "kind": recipe.encoder_kind}
    return build_network(
        ModelConfig(recipe.schema, encoder, vocabulary, recipe.architecture, recipe.settings, recipe.borrows)
    )


def _encoders(network: Network) -> list[Encoder]:
    return [module for module in network.modules() if isinstance(module, Encoder)]
