"""The synonym addition that Gupta et al. propose as future work."""

from typing import NamedTuple

import numpy as np

from naql.core.arrays import Ints
from naql.methods.options import NONE
from naql.text.analysis import Text
from naql.text.languages import language
from naql.text.lexicon import entries
from naql.text.records import Spellings


class Synonyms(NamedTuple):
    """Pairs of a text's stem and the stem of a synonym, in order of the first."""

    heads: Ints
    stems: Ints


class Expansion:
    """`spec` is "none", "table" for neighbours in the static table, or a thesaurus file."""

    def __init__(self, spec: str) -> None:
        self._spec = spec
        if spec not in (NONE, "table"):
            from naql.translate.thesaurus import read_thesaurus

            self._thesaurus = read_thesaurus(spec)
        self._known: dict[str, dict[str, Ints]] = {}

    def of(self, text: Text) -> Synonyms:
        if self._spec == NONE:
            return Synonyms(np.empty(0, np.int64), np.empty(0, np.int64))
        return text.derived(self._expand)

    def _expand(self, text: Text) -> Synonyms:
        spoken = zip(text.folded_words(), text.stems.tolist(), text.is_stop.tolist(), strict=True)
        heads = {word: stem for word, stem, is_stop in spoken if not is_stop}
        known = self._known.setdefault(text.language, {})
        known.update(self._look_up([word for word in heads if word not in known], text.language))
        stems = [known[word] for word in heads]
        repeated = np.repeat(np.array(list(heads.values()), np.int64), list(map(len, stems)))
        order = np.argsort(repeated, kind="stable")
        return Synonyms(repeated[order], np.concatenate([np.empty(0, np.int64), *stems])[order])

    def _look_up(self, words: list[str], code: str) -> dict[str, Ints]:
        from naql.translate.thesaurus import table_thesaurus

        thesaurus = table_thesaurus(code) if self._spec == "table" else self._thesaurus
        # A thesaurus lists "walk" but not "walked".
        of_stems = thesaurus.synonyms(list(map(language(code).stem, words)))
        return {
            word: np.unique(
                entries(code).of(Spellings.of([other for other in own or fallback if " " not in other]))[
                    "stem"
                ]
            )
            for word, own, fallback in zip(words, thesaurus.synonyms(words), of_stems, strict=True)
        }
