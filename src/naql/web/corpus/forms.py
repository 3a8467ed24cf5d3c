"""What the corpus builder's forms send."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from naql.core.errors import InputError
from naql.web.jobs import Task, uploads_folder
from naql.web.uploads import Files

if TYPE_CHECKING:
    from naql.translate import Translator

MOST_TASKS = 2000


class Translating(BaseModel):
    """There is no choice of a command: a form must not start programs on the server."""

    translator: Literal["", "gloss", "aligned", "model"] = ""
    model: str = Field("", description="A translation model's name or folder.")
    aligned: Files = Field([], description="Text files whose nth lines say the same, one for each language.")

    def translating(self) -> dict[str, str]:
        if self.translator == "aligned" and len(self.aligned) < 2:
            raise InputError("aligned translations need two files, one for each language")
        if self.translator == "model" and not self.model.strip():
            raise InputError("name the translation model")
        if (self.aligned and self.translator != "aligned") or (
            self.model.strip() and self.translator != "model"
        ):
            raise InputError("choose the translator that those files or that model are for")
        return {"translator": self.translator, "model": self.model.strip()}


class BuildForm(Translating):
    """Any other field is a setting, such as `seed=7` or `fragment_words.short=30-50`."""

    model_config = ConfigDict(extra="allow")

    title: str = Field("", max_length=200)
    documents: Files = []
    treebank: Files = []
    thesaurus: Files = []
    written: Files = Field([], description="JSON Lines with level, source and text.")
    collections: list[str] = Field([], description="Collections whose accepted texts go into the corpus.")

    def settings(self) -> dict[str, Any]:
        values: dict[str, Any] = {}
        tables: dict[str, dict[str, Any]] = {}
        for name, typed in (self.model_extra or {}).items():
            if isinstance(typed, str) and not typed.strip():
                continue
            table, dot, row = name.partition(".")
            (tables.setdefault(table, {}) if dot else values)[row or name] = _value(str(typed))
        return values | tables


class AnalysisForm(Translating):
    corpus: str = Field("", description="The id of a corpus that was built here.")
    files: Files = Field([], description="Or any PAN pairs corpus, as a zip archive or its files.")


class CollectionForm(Translating):
    title: str = Field("", max_length=200)
    documents: Files = []
    paraphrases: int = Field(20, ge=0, le=MOST_TASKS, description="How many fragments are to be paraphrased.")
    independent: int = Field(0, ge=0, le=MOST_TASKS, description="How many get an independent text.")
    language: str = Field("en", pattern="^[a-z]{2,3}$", description="What the volunteers write in.")
    instructions: str = Field("", max_length=10_000, description="Shown beside the usual ones.")
    seed: int = Field(0, ge=0)


def translator_of(task: Task, folder: Path) -> "Translator | None":
    from naql.translate import make_translator
    from naql.translate.aligned import AlignedTranslator

    kind = task.options["translator"]
    if kind == "aligned":
        return AlignedTranslator(uploaded(task, folder, "aligned"))
    return make_translator(f"model:{task.options['model']}" if kind == "model" else kind) if kind else None


def uploaded(task: Task, folder: Path, field: str) -> list[Path]:
    return [uploads_folder(folder, field) / upload.stored_as for upload in task.uploads[field]]


def _value(typed: str) -> Any:
    """A number, a range such as 30-50, or else the text itself, for the settings to judge."""
    ends = re.split(r"\s*[-–]\s*", typed.strip().removesuffix("%").rstrip())
    if len(ends) > 2 or not all(re.fullmatch(r"\d{1,18}(\.\d+)?", end) for end in ends):
        return typed.strip()
    numbers = [float(end) if "." in end else int(end) for end in ends]
    return numbers if len(numbers) == 2 else numbers[0]
