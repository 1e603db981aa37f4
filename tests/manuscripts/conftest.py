import pytest

from tacbatch.manuscripts import open_manuscript


@pytest.fixture
def opened(tmp_path):
    """Opens bytes as a manuscript."""

    def open_bytes(data, name="book"):
        (tmp_path / name).write_bytes(data)
        return open_manuscript(tmp_path / name)

    return open_bytes
