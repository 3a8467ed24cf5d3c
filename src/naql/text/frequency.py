"""How common a word is in its language.

Frequencies never come from the texts being compared as a group: thirty students copying one passage
must not make it look common.
"""

import contextlib
import json
import math
import os
import re
from functools import cache

from naql.core.folders import cache_folder
from naql.text.folding import TEXT_STAMP, fold
from naql.text.scripts import SCRIPTS_WITHOUT_SPACES, script_of

STOP_WORD_SURPRISAL = 7.3
"""Words less surprising than this, about the commonest 150 of a language, are its stop words."""

ROMAN_NUMERAL = re.compile("(?=..)l?x{0,3}(ix|iv|v?i{0,3})")

_UNLISTED_SURPRISAL = 14.0
_LABEL_SURPRISAL = 6.0
_WORDFREQ_CODES = {"no": "nb", "nn": "nb", "hr": "sh", "bs": "sh", "tl": "fil"}


@cache
def frequencies(code: str) -> dict[str, float]:
    """The probability of each folded word down to one in a million; empty where wordfreq has no list."""
    # Importing wordfreq and folding its list would take a quarter of a short check.
    kept = cache_folder() / f"frequencies-{TEXT_STAMP}" / f"{code.encode().hex()}.json"
    with contextlib.suppress(OSError, ValueError):
        return dict(zip(*json.loads(kept.read_bytes()), strict=True))
    probabilities = _fold_word_list(_WORDFREQ_CODES.get(code, code))
    with contextlib.suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        draft = kept.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps([list(probabilities), list(probabilities.values())]), encoding="ascii")
        draft.replace(kept)
    return probabilities


def _fold_word_list(code: str) -> dict[str, float]:
    import wordfreq

    probabilities: dict[str, float] = {}
    if code in wordfreq.available_languages("small"):
        for centibels, words in enumerate(wordfreq.get_frequency_list(code, "small")):
            probability = 10 ** (-centibels / 100)
            for word in words:
                for unit in map(fold, word if _has_no_spaces(word) else [word]):
                    probabilities[unit] = probabilities.get(unit, 0.0) + probability
    return {word: float(f"{probability:.3g}") for word, probability in probabilities.items()}


def _has_no_spaces(word: str) -> bool:
    """In such a script each character counts as a word."""
    return script_of(word[:1] or " ") in SCRIPTS_WITHOUT_SPACES


def surprisal(folded: str, code: str) -> float:
    """How unexpected a folded word is, in nats."""
    if _has_no_spaces(folded):
        # Much of a character is given away by the one before it.
        return min(-math.log(frequencies(code).get(folded, 1e-5)), 10.0) if frequencies(code) else 4.2
    if (len(folded) == 1 and folded.isascii() and folded.isalpha()) or ROMAN_NUMERAL.fullmatch(folded):
        # They come in runs that any two lists share.
        return min(-math.log(frequencies(code).get(folded, 1e-6)), _LABEL_SURPRISAL)
    if folded.isdigit():
        # wordfreq pools all numbers of one length.
        return min(5.5 + 1.3 * len(folded), _UNLISTED_SURPRISAL)
    if known := frequencies(code):
        if folded in known:
            return -math.log(known[folded])
        if folded.isascii() and code != "en":
            return surprisal(folded, "en")
        return _UNLISTED_SURPRISAL
    # Zipf's law of abbreviation: common words are short.
    return min(3.0 + 1.1 * len(folded), 11.5)
