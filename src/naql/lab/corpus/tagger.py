"""A part-of-speech tagger: a CRFsuite model trained on the user's CoNLL-U treebank."""

import io
from collections.abc import Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from naql.core.errors import InputError, import_extra
from naql.intake.plain import read_text
from naql.text.folding import fold

FEWEST_SENTENCES = 10
HELD_OUT = 0.1

_TRAINING = {"c1": 0.0, "c2": 0.05, "max_iterations": 60}
_FIELDS = ("id", "form", "lemma", "upos")


class Tagged(NamedTuple):
    tokens: list[str]
    tags: list[str]


class Tagger:
    def __init__(self, sentences: Sequence[Tagged]) -> None:
        crfsuite = import_extra("pycrfsuite", "corpus")
        trainer = crfsuite.Trainer(algorithm="lbfgs", params=_TRAINING, verbose=False)
        for tokens, tags in sentences:
            trainer.append(_features(tokens), tags)
        with TemporaryDirectory() as folder:
            path = Path(folder, "tagger")
            trainer.train(str(path))
            # CRFsuite reads these bytes in place for as long as it tags.
            self._model = path.read_bytes()
        self._tagger = crfsuite.Tagger()
        self._tagger.open_inmemory(self._model)

    def tag(self, tokens: Sequence[str]) -> list[str]:
        return self._tagger.tag(_features(tokens))

    def accuracy(self, sentences: Sequence[Tagged]) -> float:
        right = [a == b for tokens, tags in sentences for a, b in zip(self.tag(tokens), tags, strict=True)]
        return sum(right) / len(right)


def train_and_test(sentences: Sequence[Tagged]) -> tuple[Tagger, float]:
    """A tagger trained on all but the last tenth of the sentences, and its accuracy on that tenth."""
    cut = round(len(sentences) * (1 - HELD_OUT))
    tagger = Tagger(sentences[:cut])
    return tagger, tagger.accuracy(sentences[cut:])


def read_treebank(path: str | PathLike[str]) -> list[Tagged]:
    conllu = import_extra("conllu", "corpus")
    text = "\n".join(line.rstrip() for line in io.StringIO(read_text(path), newline=None))
    try:
        sentences = [_surface(tokens) for tokens in conllu.parse(text, fields=_FIELDS)]
    except conllu.exceptions.ParseException as error:
        raise InputError(f"{path}: not a CoNLL-U treebank: {error}") from error
    sentences = [sentence for sentence in sentences if sentence.tags and "_" not in sentence.tags]
    if len(sentences) < FEWEST_SENTENCES:
        raise InputError(
            f"{path}: has {len(sentences)} sentences with every word tagged in CoNLL-U's fourth column, "
            f"and a tagger needs at least {FEWEST_SENTENCES}"
        )
    return sentences


def _surface(tokens: Sequence[Any]) -> Tagged:
    """Tokens as they are written. One that the treebank splits gets its parts' tags, as in NOUN+PRON."""
    tags = {token["id"]: token.get("upos") or "_" for token in tokens}
    sentence, reached = Tagged([], []), 0
    for token in tokens:
        number = token["id"]
        first, kind, last = number if isinstance(number, tuple) else (number or 0, "-", number)
        if kind == "-" and first > reached:
            sentence.tokens.append(token["form"])
            sentence.tags.append("+".join(tags.get(part, "_") for part in range(first, last + 1)))
            reached = last
    return sentence


def _features(tokens: Sequence[str]) -> list[list[str]]:
    own = [_own_features(token) for token in tokens]
    words = ["^", "^", *(features[0] for features in own), "$", "$"]
    return [
        [
            *features,
            f"-2 {words[at]}",
            f"-1 {words[at + 1]}",
            f"+1 {words[at + 3]}",
            f"+2 {words[at + 4]}",
            f"-1 end {words[at + 1][-2:]}",
            f"+1 end {words[at + 3][-2:]}",
        ]
        for at, features in enumerate(own)
    ]


@lru_cache(maxsize=1 << 16)
def _own_features(token: str) -> tuple[str, ...]:
    word = fold(token) if any(map(str.isalnum, token)) else token
    shape = (
        "number" if token[:1].isdigit() else "capital" if token[:1].isupper() else str(token[:1].isalpha())
    )
    return (
        f"={word}",
        f"shape {shape}",
        f"length {min(len(word), 8)}",
        *(f"start {word[:size]}" for size in (1, 2, 3)),
        *(f"end {word[-size:]}" for size in (1, 2, 3, 4)),
    )
