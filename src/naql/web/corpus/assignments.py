"""One volunteer's task. Each is a file named by the token in its link, in its collection's folder."""

import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Literal

from fastapi import HTTPException
from pydantic import BaseModel, Field

from naql.lab.corpus.written import Prompt
from naql.web.corpus.results import FILES
from naql.web.storage import replace_file

State = Literal["open", "written", "accepted", "discarded"]

_TOKEN_BYTES = 16
_changing = Lock()


class Assignment(BaseModel):
    number: int
    token: str = Field(default_factory=lambda: secrets.token_hex(_TOKEN_BYTES))
    level: str
    language: str
    """What the volunteer is to write in."""
    instructions: str
    prompt: Prompt
    state: State = "open"
    text: str = ""
    revision: int = 0
    """Counts the volunteer's changes, so that a verdict is on the text that the researcher saw."""

    @property
    def link(self) -> str:
        return f"/volunteer/{self.token}"

    @property
    def is_closed(self) -> bool:
        return self.state in ("accepted", "discarded")

    def path(self, collection: Path) -> Path:
        return collection / FILES / f"{self.token}.json"

    def save(self, path: Path) -> None:
        replace_file(path, self.model_dump_json().encode())

    @classmethod
    def load(cls, path: Path) -> "Assignment":
        return cls.model_validate_json(path.read_bytes())


def assignments_in(collection: Path) -> list[Assignment]:
    return sorted(map(Assignment.load, (collection / FILES).glob("*.json")), key=lambda one: one.number)


def path_of(token: str, collections: Iterable[Path]) -> Path:
    if re.fullmatch(f"[0-9a-f]{{{2 * _TOKEN_BYTES}}}", token):
        for collection in collections:
            if (path := collection / FILES / f"{token}.json").is_file():
                return path
    raise HTTPException(404, "this link leads to no task. Check that it is complete, or ask for a new one")


@contextmanager
def changed(path: Path) -> Iterator[Assignment]:
    with _changing:
        assignment = Assignment.load(path)
        yield assignment
        assignment.save(path)
