import re

import pytest

from etl.naming.folding import spell_as_concepts
from etl.naming.synonyms import SHIPPED, Synonyms, _entries
from etl.sources import SourceError

ENTRIES = list(_entries(SHIPPED, SHIPPED.read_text(encoding="utf-8")))


@pytest.fixture(scope="module")
def shipped():
    return Synonyms.load()


@pytest.fixture
def extended(tmp_path):
    def load(*texts, encoding="utf-8"):
        paths = [tmp_path / f"{number}.txt" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode(encoding))
        return Synonyms.load(paths)

    return load


@pytest.mark.parametrize(
    ("type", "name", "preferred"),
    [
        ("Disease", "慢阻肺", "慢性阻塞性肺疾病"),
        ("Disease", "高血压病", "高血压"),
        ("Disease", "食道CA", "食管癌"),
        ("Disease", "舌鳞癌", "舌鳞状细胞癌"),
        ("Disease", "肺腺鳞癌", "肺腺鳞癌"),
        ("Disease", "没见过的病", "没见过的病"),
        ("Drug", "5-FU", "氟尿嘧啶"),
        ("Drug", "希罗达片", "卡培他滨"),
        ("Drug", "注射用盐酸吉西他滨", "吉西他滨"),
        ("Drug", "头孢克肟分散片", "头孢克肟"),
        ("LabTest", "WBC", "白细胞"),
        ("LabTest", "5-FU", "5-FU"),
        ("Route", "po", "口服"),
        ("Frequency", "每日两次", "bid"),
    ],
)
def test_preferred(shipped, type, name, preferred):
    assert shipped.preferred(type, name) == preferred


@pytest.mark.parametrize(
    ("type", "names"),
    [
        ("Disease", "糖尿病 1型糖尿病 2型糖尿病"),
        ("Disease", "左乳癌 右乳癌 乳癌"),
        ("Disease", "高血钾 低血钾"),
        ("Disease", "心衰 急性心衰 慢性心衰"),
        ("Drug", "丹参 丹参片 丹参注射液"),
        ("Drug", "左氧氟沙星 氧氟沙星 左氧氟沙星滴眼液"),
        ("Drug", "酒石酸美托洛尔片 琥珀酸美托洛尔缓释片"),
        ("Drug", "紫杉醇 力扑素 白蛋白紫杉醇"),
        ("Frequency", "bid q12h"),
    ],
)
def test_what_differs_stays_apart(shipped, type, names):
    assert len({shipped.preferred(type, name) for name in names.split()}) == len(names.split())


def test_the_shipped_table_is_spelt_as_concepts_are():
    types = [entry.type for entry in ENTRIES]
    for names in ([entry.name for entry in ENTRIES], [entry.preferred for entry in ENTRIES]):
        assert spell_as_concepts(types, names) == names


def test_every_shipped_line_ends_at_its_own_name(shipped):
    assert [entry for entry in ENTRIES if shipped.preferred(entry.type, entry.name) != entry.preferred] == []


@pytest.mark.parametrize("opposites", ["左 右", "急 慢", "上 下", "1型 2型", "高血 低血"])
def test_no_shipped_line_joins_opposites(opposites):
    def said(name):
        return {word for word in opposites.split() if word in name}

    clashes = [entry for entry in ENTRIES if said(entry.name) and said(entry.preferred) - said(entry.name)]
    assert [entry for entry in clashes if said(entry.name) - said(entry.preferred)] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_a_hospital_adds_names_as_it_types_them(extended, encoding):
    text = "# 本院药名\r\n【Drug】\r\n希罗达＝西罗达，Ｘeloda-片、 xld  # 口服\r\n果糖二磷酸 = 1,6-二磷酸果糖\r\n"
    synonyms = extended(text, encoding=encoding)
    assert {synonyms.preferred("Drug", name) for name in ("西罗达", "XELODA-片", "XLD", "希罗达")} == {"卡培他滨"}
    assert synonyms.preferred("Drug", "1,6-二磷酸果糖") == "果糖二磷酸"


def test_a_hospitals_lines_win(extended):
    synonyms = extended("[Drug]\n希罗达 = 卡培他滨\n头孢噻肟 = CTX\n顺铂针 =", "[Disease]\n高血压病 =")
    assert {synonyms.preferred("Drug", name) for name in ("希罗达", "卡培他滨片", "XELODA")} == {"希罗达"}
    assert synonyms.preferred("Drug", "CTX") == "头孢噻肟"
    assert synonyms.preferred("Drug", "顺铂针") == "顺铂针"
    assert synonyms.preferred("Disease", "高血压病") == "高血压病"


def test_the_version_follows_the_meaning(shipped, extended):
    one, same = extended("[Drug]\n甲药 = 乙药, 丙药"), extended("# 备注\n[Drug]\n甲药 = 丙药\n甲药 = 乙药")
    assert shipped.version == Synonyms.load().version != one.version == same.version


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["[Drug]\n甲药 = 乙药\n乙药 = 丙药\n丙药 = 甲药"], "cycle, 乙药 → 甲药 → 丙药 → 乙药"),
        (["[Drug]\n甲药 = 乙药", "[Drug]\n\n丙药 = 乙药"], "line 3 makes 乙药 a synonym of 丙药, but line 2 of 0.txt"),
        (["甲药 = 乙药"], "line 1 is not a synonym"),
        (["[Drug]\n甲药, 乙药"], "line 2 is not a synonym"),
        (["[药品]\n甲药 = 乙药"], "line 1 is not a synonym"),
    ],
)
def test_mistakes_are_named(extended, texts, message):
    with pytest.raises(SourceError, match=re.escape(message)) as caught:
        extended(*texts)
    assert caught.value.path.suffix == ".txt"
