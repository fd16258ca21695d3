import pytest

from extraction.inference.extractor import Extractor
from extraction.markup import parse_markup
from extraction.models.folder import ModelFolder

TCM = ModelFolder.find("tcm")


@pytest.mark.parametrize(
    "markup",
    [
        "{G|男}，{G|61岁}。{S|头晕}{S|耳鸣}两年，无{S-|头痛}，{S|舌红}，{S|脉细数}。",
        "证属{Z|肝肾阴虚}，治以{P|滋补肝肾}。予{X|杞菊地黄丸}加减：{X|熟地黄}20g，{X|山药}15g。",
        "加{X|夜交藤}30g以{Y|养心安神}。",
        "否认{S-|恶心}、{S-|呕吐}，有{S|腹痛}。",
        "其祖父有{S@|耳鸣}。",
    ],
)
def test_the_shipped_tcm_model(markup):
    labelled = parse_markup(markup, TCM.config.schema)
    (record,) = Extractor.open(TCM, "cpu").annotate([labelled["text"]])
    found = [{k: v for k, v in entity.items() if k not in ("text", "score")} for entity in record["entities"]]
    assert found == labelled["entities"]
