import pytest

from extraction.errors import ExtractionError
from extraction.schema import Schema


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('[entities]\nHerb = { contains = ["Root"] }', "declare Root"),
        ("[entities]\nVisit = {}", "the graph's own"),
        ('[entities]\nHerb = {}\n[sections]\n"附录" = { Herb = "absent" }', "no section 附录"),
    ],
)
def test_refuses_a_schema_that_cannot_work(tmp_path, toml, cause):
    (tmp_path / "own.toml").write_text(f'name = "own"\n{toml}')
    with pytest.raises(ExtractionError, match=cause):
        Schema.load(str(tmp_path / "own.toml"))


def test_a_type_with_an_edge_can_be_denied_unless_the_schema_says_not():
    entities = {"Herb": {"edge": "TOOK"}, "Pulse": {"edge": "HAD", "asserted": False}, "Dose": {}}
    assert Schema.from_dict({"name": "own", "entities": entities}).asserted.tolist() == [True, False, False]
