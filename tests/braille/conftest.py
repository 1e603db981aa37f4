import pytest

from tacbatch.braille import codes, louis
from tacbatch.errors import MissingDependencyError


@pytest.fixture(scope="session")
def liblouis():
    """Translates with a liblouis table and nothing of ours but the binding."""
    try:
        louis.version()
    except MissingDependencyError:
        pytest.skip("needs liblouis (apt install liblouis20 liblouis-data)")
    return lambda table, text: codes._table(table).translate(text)
