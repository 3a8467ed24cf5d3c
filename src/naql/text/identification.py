"""The language of each sentence.

Counting marker words settles the main languages at once. py3langid, which is slow to load and to run,
is asked only about text that has too few of them.
"""

from functools import cache

import numpy as np

from naql.core.arrays import Bools, Ints
from naql.text.folding import fold, tidy
from naql.text.frequency import STOP_WORD_SURPRISAL, frequencies, surprisal
from naql.text.languages import CODES, UNKNOWN, language
from naql.text.lexicon import script_id
from naql.text.scripts import SCRIPTS_WITHOUT_SPACES, script_of
from naql.text.sentences import Sentences
from naql.text.words import Words

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")[:, : len(CODES)]
_LATIN, _NO_SCRIPT = script_id("Latin"), script_id("")
_FEWEST_WORDS_TO_DOUBT_A_TEXT = 15
_FEWEST_WORDS_TO_DOUBT_A_PARAGRAPH = 45
_SAMPLE_WORDS = 400
_SHARE_BEYOND_DOUBT = 0.9


def identify(words: Words, sentences: Sentences) -> list[str]:
    firsts, lengths = sentences.bounds[:-1], np.diff(sentences.bounds)
    if not len(firsts):
        return []
    scripts = _sentence_scripts(words.shapes["script"], firsts)
    markers = np.add.reduceat(_BITS.take(words.shapes["marker_of"], axis=0), firsts, axis=0, dtype=np.int32)
    paragraph_of = np.searchsorted(sentences.paragraph_bounds, firsts, side="right") - 1
    guesses = _guess(markers, scripts, paragraph_of)
    own_markers = markers[np.arange(len(guesses)), guesses]

    def second_opinion(chosen: Bools, guess: str, needs_word_list: bool) -> str:
        sample: list[str] = []
        for index in np.flatnonzero(chosen).tolist():
            sample += words.spellings.part(slice(*sentences.bounds[index : index + 2])).strings()
            if len(sample) >= _SAMPLE_WORDS:
                break
        return _ask_langid(sample[:_SAMPLE_WORDS], guess, needs_word_list)

    codes = np.empty(len(firsts), object)
    groups = np.where(guesses < 0, -1 - scripts.astype(np.int32), guesses)
    for group in sorted(set(groups.tolist())):
        chosen = groups == group
        guess = codes[chosen] = CODES[group] if group >= 0 else UNKNOWN
        size, found = lengths[chosen].sum(), own_markers[chosen].sum()
        if group < 0 or (
            size >= _FEWEST_WORDS_TO_DOUBT_A_TEXT and found < 0.45 * size * _marker_share(guess)
        ):
            codes[chosen] = second_opinion(chosen, guess, needs_word_list=False)
            continue
        sizes = np.bincount(paragraph_of, lengths * chosen)
        is_bare = np.bincount(paragraph_of, own_markers * chosen) < 0.1 * sizes * _marker_share(guess)
        for paragraph in np.flatnonzero(is_bare & (sizes >= _FEWEST_WORDS_TO_DOUBT_A_PARAGRAPH)).tolist():
            doubted = chosen & (paragraph_of == paragraph)
            codes[doubted] = second_opinion(doubted, guess, needs_word_list=True)
    return codes.tolist()


def _sentence_scripts(word_scripts: Ints, firsts: Ints) -> Ints:
    others = np.unique(word_scripts[(word_scripts != _LATIN) & (word_scripts != _NO_SCRIPT)])
    if not len(others):
        return np.full(len(firsts), _LATIN)
    present = np.append(others, _LATIN)
    counts = np.add.reduceat(word_scripts[:, None] == present, firsts, axis=0, dtype=np.float32)
    # Latin terms are at home in every script's sentences.
    counts[:, -1] *= 0.5
    totals = counts.sum(axis=0)
    return present[(counts + 0.1 * totals / totals.sum()).argmax(axis=1)]


def _guess(markers: Ints, scripts: Ints, paragraph_of: Ints) -> Ints:
    """An index into CODES, or -1. A sentence needs several markers to outvote its paragraph and document."""
    fits_script = scripts[:, None] == np.array([script_id(language(code).script) for code in CODES])
    markers = markers * fits_script
    paragraphs = np.add.reduceat(markers, np.flatnonzero(np.diff(paragraph_of, prepend=-1)), axis=0)
    in_paragraph = 3 * paragraphs / (paragraphs.sum(axis=1, keepdims=True) + 3)
    in_document = markers.sum(axis=0) * fits_script
    votes = (
        markers + in_paragraph[paragraph_of] + 2 * in_document / (in_document.sum(axis=1, keepdims=True) + 1)
    )
    return np.where(fits_script.any(axis=1), np.where(fits_script, votes, -1).argmax(axis=1), -1)


@cache
def _marker_share(code: str) -> float:
    return sum(frequencies(code).get(marker, 0.0) for marker in language(code).markers)


def _ask_langid(sample: list[str], guess: str, needs_word_list: bool) -> str:
    """py3langid's answer, if the sample reads like that language: lists of names make it guess wildly."""
    if sum(not word[:1].isdigit() for word in sample) < 3 or (needs_word_list and not _is_prose(sample)):
        return guess
    if guess != UNKNOWN and _known_share(sample, guess) > _SHARE_BEYOND_DOUBT:
        return guess
    import py3langid

    is_unspaced = script_of(sample[len(sample) // 2][0]) in SCRIPTS_WITHOUT_SPACES
    answer = py3langid.classify(tidy(("" if is_unspaced else " ").join(sample)))[0]
    if guess in (answer, UNKNOWN):
        return answer
    if not frequencies(answer):
        return guess if needs_word_list or _known_share(sample, guess) > 0.7 else answer
    stop_words = sum(surprisal(fold(word), answer) < STOP_WORD_SURPRISAL for word in sample if word.isalpha())
    reads_better = _known_share(sample, answer) > _known_share(sample, guess)
    return answer if reads_better and stop_words > 0.15 * len(sample) else guess


def _is_prose(sample: list[str]) -> bool:
    return sum(word[0].isupper() or word[0].isdigit() for word in sample) < 0.35 * len(sample)


def _known_share(sample: list[str], code: str) -> float:
    known = frequencies(code)
    return sum(word in known or word[:1].isdigit() for word in map(fold, sample)) / len(sample)
