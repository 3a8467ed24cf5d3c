import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """Finds a corpus by name in the folder NAQL_DATA, and skips the test where it is not there."""

    def find(name):
        folder = os.environ.get("NAQL_DATA")
        if not folder or not (Path(folder) / name).exists():
            pytest.skip(f"needs {name}, unpacked in the folder NAQL_DATA")
        return Path(folder) / name

    return find
