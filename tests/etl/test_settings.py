import pytest

from etl.errors import SettingsError
from etl.settings import Settings


@pytest.fixture
def toml(tmp_path, monkeypatch):
    monkeypatch.delenv("EMRKB_CONFIG")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "emrkb.toml"


def test_flags_beat_variables_which_beat_the_file(toml, monkeypatch):
    toml.write_text('\ufeffmodel = "file"\ndevice = "file"\nsystem = "file"\n[columns]\ntext = "正文"\nage = "岁数"')
    monkeypatch.setenv("EMRKB_MODEL", "variable")
    monkeypatch.setenv("EMRKB_DEVICE", "variable")
    settings = Settings.load(model="flag", device=None, columns={"text": "内容"})
    assert (settings.model, settings.device, settings.system) == ("flag", "variable", "file")
    assert settings.columns == {"text": "内容", "age": "岁数"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("warehose_url = 'postgresql://a:secret@b'", "warehose_url"),
        ("max_reject_share = 5", "max_reject"),
        ("=", "TOML"),
    ],
)
def test_a_wrong_setting_is_named_without_its_value(toml, line, cause):
    toml.write_text(line)
    with pytest.raises(SettingsError, match=cause) as raised:
        Settings.load()
    assert "secret" not in str(raised.value)


def test_an_empty_variable_is_unset_except_that_it_chooses_an_embedded_store(toml, monkeypatch):
    toml.write_text("graph_url = 'neo4j://somewhere'")
    for name in ("HOME", "INBOX", "MODEL", "GRAPH_URL"):
        monkeypatch.setenv(f"EMRKB_{name}", "")
    settings = Settings.load()
    assert (str(settings.home), settings.inbox, settings.model) == ("emrkb-data", None, "clinical")
    assert not settings.graph_url
