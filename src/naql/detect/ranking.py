"""Which of several accepted candidates has the better claim to the same words."""

from collections import defaultdict

import numpy as np

from naql.core.arrays import Bools
from naql.core.document import Span
from naql.detect.acceptance import Accepted
from naql.detect.candidate import Candidate
from naql.detect.copies import is_exact
from naql.text.analysis import Text

_SHARE_THAT_EXPLAINS = 0.6
_SHARE_OF_A_REWRITE = 0.84
_LONGEST_COPY_IN_A_SUMMARY = 45
_NEARLY_ALL_LINKED = 0.8


def best_first(text: Text, accepted: list[Accepted]) -> list[Accepted]:
    """A near copy goes before a looser match with another source, however long that is."""
    claimed: defaultdict[Text, Bools] = defaultdict(lambda: np.zeros(len(text), bool))
    near: list[Accepted] = []
    loose: list[Accepted] = []
    for found in sorted(accepted, key=lambda found: _rank(text, found.candidate)):
        words = claimed[found.candidate.source][slice(*found.candidate.words)]
        is_near = found.candidate.feature("share linked") >= _NEARLY_ALL_LINKED and not words.any()
        (near if is_near and not found.candidate.feature("is summary") else loose).append(found)
        words[:] = True
    return near + loose


def _rank(text: Text, one: Candidate) -> tuple[float, str, Span]:
    """More words and a closer wording come first. Ties go by name, never by order of arrival."""
    if one.partners is None:
        closeness = 0.3 + 0.3 * one.feature("mean cosine") + 0.3 * one.feature("mean share of same words")
    else:
        closeness = 0.5 + 0.4 * one.feature("share linked") + 0.1 * is_exact(text, one)
    return -round(one.words.length * closeness, 2), one.source.document.name, one.source_words


def without_scraps(accepted: list[Accepted]) -> list[Accepted]:
    """Among one source's candidates, a summary replaces the scraps inside it."""
    kept = [found for found in accepted if not found.candidate.feature("is summary")]
    for summary in (found for found in accepted if found.candidate.feature("is summary")):
        words = summary.candidate.words
        inside = [one for one in kept if 2 * words.overlap(one.candidate.words) > one.candidate.words.length]
        if not _explain_it_better(inside, summary):
            kept = [*(one for one in kept if one not in inside), summary]
    return kept


def _explain_it_better(inside: list[Accepted], summary: Accepted) -> bool:
    """A real copy is never passed off as a summary, and one good rewrite beats a doubtful summary."""
    words = summary.candidate.words.length
    copied = [span.length for span in {one.candidate.words for one in inside if one.candidate.is_close_copy}]
    is_rewrite = summary.strength != "strong" and any(
        one.candidate.words.length > _SHARE_OF_A_REWRITE * words for one in inside
    )
    return (
        is_rewrite
        or sum(copied) >= _SHARE_THAT_EXPLAINS * words
        or max(copied, default=0) >= _LONGEST_COPY_IN_A_SUMMARY
    )
