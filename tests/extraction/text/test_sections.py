import pytest

from extraction.text.cleaning import clean
from extraction.text.sections import SECTIONS, find_sections
from extraction.text.sentences import split_notes


def marked(note):
    """The cleaned note, and the place of the ^ in it."""
    text = clean(note).text
    return text.replace("^", ""), text.index("^")


@pytest.mark.parametrize(
    ("note", "section"),
    [
        ("^头痛3天。既往史：无。", None),
        ("主诉：^头痛3天。现病史：无。", "主诉"),
        ("主  诉：^头痛", "主诉"),
        ("主诉：头痛\n【既往史】^高血压", "既往史"),
        ("三、家族史\n^糖尿病", "家族史"),
        ("家族史 ^糖尿病", "家族史"),
        ("个人史：无特殊家族史：^糖尿病", "家族史"),
        ("初步诊断：\n1.肺炎\n2.^贫血", "入院诊断"),
        ("現病史：^發熱", "现病史"),
        ("既往史：有高血压家族史，^糖尿病5年", "既往史"),
        ("现病史：予对症处理：^补液", "现病史"),
        ("家族史：父亲已故。^高血压。", "家族史"),
        ("家族史：无特殊。患者父亲^高血压。", "家族史"),
        ("家族史：无特殊。入院后予^头孢曲松。", None),
        ("家族史：无特殊。\n患者^发热。", None),
        ("既往史：体健。过敏史：^青霉素。", "过敏史"),
        ("过敏史：\n1.青霉素\n2.^磺胺", "过敏史"),
        ("过敏史：口服^阿莫西林后皮疹", "过敏史"),
        ("既往史：体健。过敏史：青霉素。^高血压10年。", "既往史"),
        ("过敏史：无，平素口服^氨氯地平", None),
        ("家族史：无特殊。\n术后病理：^肺腺癌。", None),
        ("家族史：\n父亲：健在\n高血压：母亲\n^糖尿病：有", "家族史"),
        ("家族史：无特殊。体格检查 双下肢^水肿。", "体格检查"),
        ("既往史及家族史：^高血压10年。", "既往史"),
        ("诊断及鉴别诊断：^阑尾炎", "诊断"),
        ("过敏史：\n青霉素\n头孢曲松\n^左氧氟沙星", "过敏史"),
        ("过敏史：青霉素。口服^氨氯地平。", None),
        ("既往史：对^青霉素、头孢曲松过敏。", "过敏史"),
        ("对症予^地塞米松抗过敏。", None),
        ("鉴别诊断：无需鉴别。\n治疗：^阿司匹林", None),
        ("鉴别诊断：1.胃溃疡：有反酸。予抑酸有效。2.^胃癌：多有消瘦。", "鉴别诊断"),
        ("鉴别诊断：1.胃溃疡。2.胃癌。予以下治疗：1.禁食 2.补液 3.^抑酸", None),
        ("鉴别诊断：1.肺结核：多有低热。2.^肺癌。诊疗计划：抗感染。", "鉴别诊断"),
    ],
)
def test_finds_the_section(note, section):
    text, place = marked(note)
    assert SECTIONS[find_sections(text)[place]] == section


@pytest.mark.parametrize(
    ("note", "of_relative"),
    [
        ("父母均无^高血压。", True),
        ("否认^高血压、糖尿病家族史。", True),
        ("否认家族中有^肿瘤。", True),
        ("家族史：否认^高血压。", True),
        ("父亲患肺癌。否认^高血压。", False),
        ("父亲患肺癌，患者否认^高血压。", False),
        ("在家中突发胸痛，无^发热。", False),
        ("由其父母带来，考虑^肺炎。", False),
        ("家中无^类似疾病。", True),
        ("其母诉无^发热。", False),
        ("否认^高血压，否认家族史。", False),
    ],
)
def test_finds_whose_story_it_is(note, of_relative):
    text, place = marked(note)
    rows = split_notes([text]).to_pylist()
    assert next(row["of_relative"][row["starts"].index(place)] for row in rows if place in row["starts"]) == of_relative
