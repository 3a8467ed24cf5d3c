"""How close a volunteer's text is to its source."""

from itertools import groupby

import numpy as np
from pydantic import BaseModel

from naql.core.document import Document
from naql.methods.overlap import ngrams
from naql.text.analysis import Text, analyse
from naql.web.corpus.assignments import Assignment

_MARKED_RUN = 3


class Review(BaseModel):
    overlap: dict[str, float]
    words: int
    language: str
    pieces: list[tuple[str, bool]]
    """The text in order. True marks three or more words in a row that the source has too."""


def review(assignment: Assignment) -> Review:
    """Against the source or its rendering, whichever is closer: a volunteer may paste the source itself."""
    from naql.lab.corpus.analysis import MEASURES, overlap_of

    text = analyse(Document("", assignment.text))
    sources = [
        analyse(Document("", source)) for source in (assignment.prompt.rendering, assignment.prompt.source)
    ]
    source = max(sources, key=lambda one: overlap_of(one.forms, text.forms))
    overlap = dict(zip(MEASURES, overlap_of(source.forms, text.forms), strict=True))
    return Review(overlap=overlap, words=len(text), language=text.language, pieces=_pieces(text, source))


def _pieces(text: Text, source: Text) -> list[tuple[str, bool]]:
    is_shared = np.zeros(len(text.document.text), bool)
    for first in np.flatnonzero(np.isin(ngrams(text.forms, _MARKED_RUN), ngrams(source.forms, _MARKED_RUN))):
        is_shared[text.starts[first] : text.ends[first + _MARKED_RUN - 1]] = True
    runs = groupby(zip(text.document.text, is_shared.tolist(), strict=True), key=lambda item: item[1])
    return [("".join(character for character, _ in run), is_marked) for is_marked, run in runs]
