"""Find copied, rewritten and translated passages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from naql.core.version import __version__

if TYPE_CHECKING:
    from naql.api.checking import check
    from naql.api.collusion import collude
    from naql.api.library import Library
    from naql.core.document import Document
    from naql.core.errors import NaqlError
    from naql.core.passage import Passage
    from naql.core.report import Report

__all__ = ["Document", "Library", "NaqlError", "Passage", "Report", "__version__", "check", "collude"]

_HOMES = {
    "check": "naql.api.checking",
    "collude": "naql.api.collusion",
    "Library": "naql.api.library",
    "Document": "naql.core.document",
    "NaqlError": "naql.core.errors",
    "Passage": "naql.core.passage",
    "Report": "naql.core.report",
}


def __getattr__(name: str) -> Any:
    """Import at first use, so that `naql --help` does not wait for numba."""
    if name not in _HOMES:
        raise AttributeError(f"module 'naql' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
