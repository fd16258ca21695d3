"""What a new network can start from: a Hugging Face encoder, its character embeddings alone, or word2vec."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from extraction.errors import ExtractionError
from extraction.models.vocabulary import CLOSE, OPEN, PAD, RESERVED, UNKNOWN
from extraction.text.cleaning import clean

VECTOR_SPREAD = 0.5


class Pretrained:
    """A Hugging Face encoder by name or folder, or a file of vectors in word2vec's text format."""

    def __init__(self, base: str) -> None:
        self.transformer: Any = None
        try:
            rows, self._table = self._load_vectors(base) if Path(base).is_file() else self._load_transformer(base)
        except (OSError, ValueError, EOFError) as error:
            raise ExtractionError(
                f"Cannot load {base}. Without internet, copy the encoder's folder here and name it with --base. "
                "A model without a transformer can also start from --base none."
            ) from error
        self.rows = {token: row for token, row in rows.items() if _is_character(token)}

    def _load_transformer(self, base: str) -> tuple[Mapping[str, int], Tensor]:
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        tokenizer = transformers.AutoTokenizer.from_pretrained(base)
        self.transformer = transformers.AutoModel.from_pretrained(base, dtype=torch.float32)
        marks = {
            RESERVED[PAD]: tokenizer.pad_token_id,
            RESERVED[UNKNOWN]: tokenizer.unk_token_id,
            RESERVED[OPEN]: tokenizer.cls_token_id,
            RESERVED[CLOSE]: tokenizer.sep_token_id,
        }
        return tokenizer.get_vocab() | marks, self.transformer.get_input_embeddings().weight.data

    def _load_vectors(self, path: str) -> tuple[Mapping[str, int], Tensor]:
        from gensim.models import KeyedVectors

        vectors = KeyedVectors.load_word2vec_format(path, encoding="utf-8-sig")
        return vectors.key_to_index, torch.from_numpy(vectors.vectors)

    def embeddings(self, characters: str) -> Tensor:
        """A character that is new to it starts near the unknown one."""
        rows, table = torch.tensor([self.rows.get(character, -1) for character in characters]), self._table
        unknown = table[rows[UNKNOWN]] if rows[UNKNOWN] >= 0 else table.mean(dim=0)
        return torch.where(rows[:, None] >= 0, table[rows], scatter_around(unknown, table, len(rows)))

    def reduced_embeddings(self, characters: str, width: int) -> Tensor:
        """By PCA, and at most `width` wide."""
        embeddings = self.embeddings(characters)
        centred = embeddings - embeddings.mean(dim=0)
        reduced = centred @ torch.linalg.svd(centred, full_matrices=False).Vh[:width].T
        return VECTOR_SPREAD * reduced / reduced.std()


def _is_character(token: str) -> bool:
    return len(token) == 1 and (token in RESERVED or clean(token).text == token)


def scatter_around(centre: Tensor, table: Tensor, count: int) -> Tensor:
    return centre + 0.5 * table.std() * torch.randn(count, table.shape[1])


def train_word2vec(vectors: Tensor, characters: Sequence[str], texts: Iterable[str], seed: int) -> Tensor:
    """The characters' vectors after skip-gram has gone on from them over the texts."""
    from gensim.models import Word2Vec

    known = set(characters)
    sentences = [[character for character in text if character in known] for text in texts]
    model = Word2Vec(vector_size=vectors.shape[1], sg=1, min_count=1, epochs=3, workers=1, seed=seed)
    model.build_vocab(sentences)
    rows = [characters.index(character) for character in model.wv.index_to_key]
    shrink = 0.1 / vectors.std()  # to the size at which word2vec's own vectors learn
    model.wv.vectors[:] = (vectors[rows] * shrink).numpy()
    model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
    return vectors.index_copy(0, torch.tensor(rows), torch.from_numpy(model.wv.vectors) / shrink)
