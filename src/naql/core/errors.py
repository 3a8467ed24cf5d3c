"""Errors whose message is one line for the user: the cause and, where there is one, the remedy."""

import importlib
from types import ModuleType


class NaqlError(Exception):
    """Anything that a user can put right. Interfaces show it without a traceback."""


class InputError(NaqlError):
    """A wrong call, or input that cannot be used."""


class ModelUnavailableError(NaqlError):
    """The meaning model is not on this machine and could not be fetched."""


class MissingExtraError(NaqlError):
    """A feature needs an optional part that is not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import `module`, or name the command that installs the extra that holds it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs naql's '{extra}' extra ({error.name} is missing). "
            f'In naql\'s source folder, run: pip install ".[{extra}]"'
        ) from error
