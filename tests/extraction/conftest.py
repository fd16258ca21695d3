import pytest

from tests.extraction.tiny import TEXTS


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("bert")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(TEXTS[0]))]
    transformers.BertTokenizer({token: row for row, token in enumerate(tokens)}).save_pretrained(folder)
    shape = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **shape)).save_pretrained(folder)
    return str(folder)
