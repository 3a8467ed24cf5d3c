"""The shapes of the API's requests and answers, from which its OpenAPI description is made."""

from pydantic import BaseModel, ConfigDict, Field

from naql.core.document import Disguise, Status
from naql.core.passage import Passage
from naql.core.settings import DEFAULT_MIN_WORDS, Method, Settings
from naql.web.uploads import Files


class _Exact(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Problem(_Exact):
    detail: str = Field(description="The cause and, where there is one, the remedy.")


class CheckOptions(_Exact):
    library: bool | None = Field(
        None,
        description="Compare with the library. By default, only if nothing else is given to compare with.",
    )
    collude: bool = Field(
        False, description="Compare the documents with each other. Text from the sources is set aside."
    )
    lexical: bool = Field(False, description="Compare words only: no model, and no translations.")
    min_words: int = Field(DEFAULT_MIN_WORDS, ge=1, description="The shortest passage reported.")
    method: Method = "naql"


class CheckForm(CheckOptions):
    documents: Files = Field([], description="Files, zip archives or JSON Lines to check.")
    text: str = Field("", description="A document to check, as text.")
    sources: Files = Field([], description="Sources for this check alone.")
    source_text: str = Field("", description="A source, as text.")
    template: Files = Field([], description="Text that everyone was given.")
    title: str = Field("", max_length=200)


class AdditionOptions(_Exact):
    collection: str = ""
    author: str = ""
    lexical: bool = Field(False, description="Index words only, which needs no model.")


class AdditionForm(AdditionOptions):
    files: Files = []


class Dismissals(_Exact):
    passages: list[int] = Field(description="Indexes into the document's passages, from 0.")


class Review(Dismissals):
    similarity: float | None = Field(description="What is left once those passages are taken away.")


class Share(_Exact):
    name: str
    share: float


class CheckedDocument(_Exact):
    name: str
    status: Status
    language: str
    words: int
    similarity: float | None
    sources: list[Share]
    passages: list[Passage]
    disguises: list[Disguise]
    left_out: list[str]
    set_aside: list[str]
    warnings: list[str]


class CheckReport(_Exact):
    """What `naql check --format json` prints."""

    version: int = Field(alias="schema")
    settings: Settings
    documents: list[CheckedDocument]
    warnings: list[str]
    unread_sources: list[str]
    groups: list[list[str]] = []


class LibraryDocument(BaseModel):
    """It leaves out the path from which the document was read, which is the server's own affair."""

    model_config = ConfigDict(from_attributes=True)

    name: str
    added: str
    words: int
    language: str
    title: str | None
    author: str | None
    collection: str | None
    status: Status
    warnings: list[str]


class Shelf(_Exact):
    total: int
    documents: list[LibraryDocument]


class SourceText(_Exact):
    name: str
    text: str
