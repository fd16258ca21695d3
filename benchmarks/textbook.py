"""The textbook recipe: the transformers `pipeline` for entities, then a BERT pass for each pair of them."""

from itertools import permutations
from random import Random

import transformers

from benchmarks.peer import TAGS, sample_sentences, time_each
from extraction.inference.extractor import Extractor
from extraction.models.folder import DEFAULT_MODEL, ModelFolder

TAGGED_CHARACTERS, CLASSIFIED_PAIRS = 5_000, 60


def seconds(notes: list[str], base: str) -> float:
    """For all the notes, from the times for a sample of their sentences and a sample of their pairs."""
    tagger = transformers.pipeline(
        "token-classification", base, model_kwargs={"num_labels": TAGS}, aggregation_strategy="simple", device="cpu"
    )
    sentences, share = sample_sentences(notes, TAGGED_CHARACTERS)
    tagger(sentences[0])
    tagging = time_each(tagger, sentences) / share

    classifier = transformers.pipeline("text-classification", base, device="cpu")
    pairs = _pairs(sample_sentences(notes, sum(map(len, notes)))[0])
    if not pairs:
        return tagging
    sample = Random(0).choices(pairs, k=CLASSIFIED_PAIRS)
    classifier(sample[0])
    return tagging + time_each(classifier, sample) * len(pairs) / len(sample)


def _pairs(sentences: list[str]) -> list[dict[str, str]]:
    """Only those whose types can be related. The default model finds the entities, as a trained tagger would."""
    extractor = Extractor.open(ModelFolder(DEFAULT_MODEL))
    schema = extractor.config.schema
    number_of, related = {name: n for n, name in enumerate(schema.entities)}, schema.may_relate
    return [
        {"text": record["text"], "text_pair": f"{head['text']},{tail['text']}"}
        for record in extractor.annotate(sentences)
        for head, tail in permutations(record["entities"], 2)
        if related[number_of[head["type"]], number_of[tail["type"]]].any()
    ]
