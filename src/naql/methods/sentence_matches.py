"""From scores of sentence pairs to cases, for the methods that compare sentence with sentence."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from naql.core.arrays import Ints
from naql.core.document import Span
from naql.methods.bridge import View
from naql.methods.cases import Case, merge_close
from naql.methods.postings import Products
from naql.text.analysis import Text

# Scores are float32: one that equals the threshold must not pass it by rounding.
ROUNDING = 1e-5


def sentence_of_words(text: Text) -> Ints:
    return np.repeat(np.arange(len(text.sentence_bounds) - 1), np.diff(text.sentence_bounds))


def runs_of_matches(
    batches: Iterable[Products], names: Sequence[str], first_rows: Ints, gap: int
) -> Iterator[Case]:
    """Each sentence's best match in each source, joined across `gap` sentences. Spans count sentences."""
    matches = defaultdict(list)
    for sentences, rows, scores in batches:
        owners = first_rows.searchsorted(rows, side="right") - 1
        order = np.lexsort((rows, -scores, owners, sentences))
        best = order[(np.diff(sentences[order], prepend=-1) != 0) | (np.diff(owners[order], prepend=-1) != 0)]
        found = np.stack([owners[best], sentences[best], rows[best] - first_rows[owners[best]]], axis=1)
        for owner, ours, theirs in found.tolist():
            matches[owner].append(Case(names[owner], Span(ours, ours + 1), Span(theirs, theirs + 1)))
    for owner in sorted(matches):
        yield from merge_close(matches[owner], gap)


def in_characters(
    runs: Iterable[Case], document: View, source_view: Callable[[str], View], among: set[str]
) -> list[Case]:
    return [
        Case(source, _original_span(document, span), _original_span(source_view(source), source_span))
        for source, span, source_span in runs
        if source in among
    ]


def _original_span(view: View, sentences: Span) -> Span:
    return view.original_span(Span(*view.text.sentence_bounds[list(sentences)].tolist()))
