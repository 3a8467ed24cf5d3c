"""Where naql keeps what it can fetch or make again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("NAQL_CACHE") or user_cache_path("naql", appauthor=False))
