import pytest
from levels.writers import Folder


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
