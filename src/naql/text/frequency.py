"""How common a word is in its language.

Frequencies never come from the texts being compared as a group: thirty students copying one passage
must not make it look common.
"""

import math
from functools import cache

from naql.text.folding import fold
from naql.text.scripts import SCRIPTS_WITHOUT_SPACES, script_of

STOP_WORD_SURPRISAL = 7.3
"""Words less surprising than this, about the commonest 150 of a language, are its stop words."""

_UNLISTED_SURPRISAL = 14.0
_WORDFREQ_CODES = {"no": "nb", "nn": "nb", "hr": "sh", "bs": "sh", "tl": "fil"}


@cache
def frequencies(code: str) -> dict[str, float]:
    """The probability of each folded word down to one in a million; empty where wordfreq has no list."""
    import wordfreq

    code = _WORDFREQ_CODES.get(code, code)
    probabilities: dict[str, float] = {}
    if code in wordfreq.available_languages("small"):
        for centibels, words in enumerate(wordfreq.get_frequency_list(code, "small")):
            probability = 10 ** (-centibels / 100)
            for word in map(fold, words):
                probabilities[word] = probabilities.get(word, 0.0) + probability
    return probabilities


def surprisal(folded: str, code: str) -> float:
    """How unexpected a folded word is, in nats."""
    script = script_of(folded[:1] or " ")
    if script in SCRIPTS_WITHOUT_SPACES:
        # Here a "word" is one character, much of which the previous one gives away.
        return 5.5 if folded >= "\u3400" else 4.2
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
