"""Tells real text from what a wrong font map or a wrong encoding makes of it."""

import re
import unicodedata
from collections import Counter, defaultdict

from naql.text.folding import fold, tidy
from naql.text.frequency import frequencies
from naql.text.scripts import script_of

_FEWEST_LETTERS_TO_JUDGE = 60
_NO_CHARACTER = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_EDGE_PUNCTUATION = "\"'.,;:!?()[]“”„‘’«»-–—…،؛؟۔।"
_PLAIN_LATIN_WORD = re.compile(
    r"(?=.*[aeiouyAEIOUY])(?:[A-Z]?[a-z]{1,24}(?:[-'’/—–.][A-Za-z]+)*|[A-Za-z]+_\w{3,})"
)
_VOWEL_SIGN = "[\u093e-\u094c\u09be-\u09c4\u09c7\u09c8\u09cb\u09cc]"
_VIRAMA = "[\u094d\u09cd]"
# A vowel sign needs a consonant before it.
_STRAY_SIGN = re.compile(f"(?:^|[ \ufffd]|{_VOWEL_SIGN})(?:{_VOWEL_SIGN}|{_VIRAMA})|{_VIRAMA}{_VOWEL_SIGN}")
# Letters of Pashto, Sindhi, Kurdish and Uyghur, for which there is no word list.
_OTHER_ARABIC_LETTERS = re.compile("[ښږځڅټډړڼٻڄڃڇڏڙڪڳڱۆێڕڵۇۈۋ]")
_LANGUAGE_OF_SCRIPT = {"Devanagari": ("hi",), "Bengali": ("bn",), "Arabic": ("ur", "fa")}


def is_garbled(text: str) -> bool:
    words = _words(text)
    lost = len(_NO_CHARACTER.findall(text))
    # A list's bullets and a formula's signs are often private characters, but they stand alone.
    if lost > 10 and lost > 0.25 * sum(map(len, words)):
        return True
    by_script: defaultdict[str, list[str]] = defaultdict(list)
    for word in words:
        by_script[next(filter(None, map(script_of, word)), "")].append(word)
    main = main_script(text)
    tests = {"Arabic": _is_garbled_arabic, "Devanagari": _is_garbled_indic, "Bengali": _is_garbled_indic}
    # Among other scripts, Latin words are mostly addresses and abbreviations.
    if main == "Latin":
        tests[main] = _is_garbled_latin
    elif main not in tests and lost > 0.1 * len(words) + 2:
        return True
    return any(
        test(by_script[script])
        for script, test in tests.items()
        if sum(map(len, by_script[script])) >= _FEWEST_LETTERS_TO_JUDGE
    )


def known_letters(text: str) -> float:
    """How many letters lie in real words: the measure by which to choose between two poor readings."""
    words = _words(text)
    return max(_known(words, code) for code in likely_languages(text) or ("en",)) * sum(map(len, words))


def _words(text: str) -> list[str]:
    return [word for written in text.split() if (word := written.strip(_EDGE_PUNCTUATION))]


def main_script(text: str) -> str:
    if text.isascii():
        return "Latin"
    scripts: Counter[str] = Counter()
    for character, count in Counter(text).items():
        scripts[script_of(character)] += count
    del scripts[""]
    return max(scripts, key=scripts.__getitem__, default="")


def likely_languages(text: str) -> tuple[str, ...]:
    return _LANGUAGE_OF_SCRIPT.get(main_script(text), ())


def _is_garbled_latin(words: list[str]) -> bool:
    """Fonts such as Kruti Dev, Bijoy and InPage's hide other scripts behind Latin codes."""
    odd = sum(len(word) for word in words if not _PLAIN_LATIN_WORD.fullmatch(_unaccented(word)))
    if odd < 0.4 * sum(map(len, words)):
        return False
    # Tables, formulas and program code look odd too, but have real words among them.
    parts = [part for part in re.findall(r"[^\W\d_]+", " ".join(words)) if len(part) > 3]
    return len(parts) < 0.1 * len(words) or all(_known(parts, code) < 0.12 for code in ("en", "de", "es"))


def _unaccented(word: str) -> str:
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFKD", word.replace("ß", "ss"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _is_garbled_arabic(words: list[str]) -> bool:
    if len(_OTHER_ARABIC_LETTERS.findall("".join(words))) > 0.05 * len(words):
        return False
    # Fragments are short, and nearly every short string is a word: so weigh by length.
    alone = sum(len(word) == 1 and word != "و" for word in words)
    least_known = 0.7 - 1.2 / len(words) ** 0.5
    return alone > 0.12 * len(words) + 2 or all(
        _known(words, code) < least_known for code in ("ur", "fa", "ar")
    )


def _is_garbled_indic(words: list[str]) -> bool:
    broken = sum("\ufffd" in word or bool(_STRAY_SIGN.search(tidy(word))) for word in words)
    return broken > 0.03 * len(words) + 1


def _known(words: list[str], code: str) -> float:
    """The share of the letters that lie in words of the language."""
    listed = frequencies(code)
    return sum(len(word) for word in words if fold(word) in listed) / max(1, sum(map(len, words)))
