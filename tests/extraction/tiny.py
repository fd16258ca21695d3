"""A corpus that any architecture can learn in a second."""

from extraction.inference.extractor import Extractor
from extraction.markup import parse_markup
from extraction.schema import Schema

RECORDS = [
    parse_markup(f"诊为{{D1|{disease}}}，予{{M2>1|{drug}}}{{Q>2|5mg}}，无{{S-|{symptom}}}。", Schema.load("clinical"))
    for disease in ("高血压", "{A|直肠}癌")
    for drug in ("氨氯地平", "顺铂")
    for symptom in ("头痛", "发热")
]
RECORDS.append(parse_markup("考虑{D?|肺炎}可能，拟予{M~|激素}，父亲患{D@|哮喘}。", Schema.load("clinical")))
TEXTS = [record["text"] for record in RECORDS]


def annotate(model, texts=TEXTS):
    return Extractor.open(model, "cpu").annotate(texts)
