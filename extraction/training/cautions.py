"""What a recipe's model will not be able to learn, said before the training starts."""

from collections import Counter
from collections.abc import Iterator

from extraction.architectures import ARCHITECTURES
from extraction.architectures.tagger.tags import keep_flat
from extraction.corpora.checking import out_of_reach
from extraction.training.examples import labelled_examples
from extraction.training.recipe import Recipe


def cautions(recipe: Recipe) -> Iterator[str]:
    name, schema, records = recipe.architecture, recipe.schema, recipe.labelled
    if ARCHITECTURES[name].family == "tagger":
        examples = (example for record in records for example in labelled_examples(record, schema))
        if dropped := sum(int((~keep_flat(example.spans)).sum()) for example in examples):
            yield f"{name} is flat: it drops {dropped:,} labels that overlap a longer one."
    for kind, count in Counter(kind for record in records for kind, _ in out_of_reach(record)).items():
        yield f"a {kind} cannot be learnt, and the labels have {count:,}. `emrkb corpus check` lists them."
    if recipe.init and not recipe.resumes_init:
        own = recipe.init.config.schema
        new = ", ".join(
            kind for kind in (*schema.entities, *schema.relations) if kind not in (*own.entities, *own.relations)
        )
        cause = f"it does not know {new}" if new else "its architecture or types differ"
        yield f"only the encoder of --init is used, because {cause}."
    labelled = {label["type"] for record in records for label in (*record["entities"], *record["relations"])}
    if recipe.resumes_init and (
        absent := [kind for kind in (*schema.entities, *schema.relations) if kind not in labelled]
    ):
        yield f"the labels hold no {', '.join(absent)}: where the notes have them, the model will unlearn them."
    dev_texts = {record["text"] for record in recipe.dev}
    if shared := sum(record["text"] in dev_texts for record in records):
        yield f"{shared:,} training texts are also in --dev, whose scores will be too high."
