import pytest

from tests.etl.sources.forms import write


@pytest.fixture
def file(tmp_path):
    """Writes a file named after a patient, as real ones are."""
    return lambda content, suffix=".csv": write(tmp_path / f"张三{suffix}", content)
