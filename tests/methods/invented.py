"""Texts of invented words, so that a test knows exactly what two of them share."""

from itertools import product

from naql.core.document import Document
from naql.core.settings import Settings
from naql.methods.registry import prepare
from naql.text.analysis import analyse

WORDS = [
    "".join(parts) + "k" for parts in product(["ba", "do", "fu", "gi", "ko", "mu", "vo", "zi"], repeat=4)
]


def words(first, count):
    """`count` words, of which every fifth is a stop word that marks the text as English."""
    return " ".join("the" if place % 5 == 4 else WORDS[place] for place in range(first, first + count))


def text_of(content, name="essay"):
    return analyse(Document(name, content))


def find(method, document, sources, keep=None, among=None, **options):
    settings = Settings(method, min_words=1, options={name: str(value) for name, value in options.items()})
    texts = {name: text_of(content, name) for name, content in sources.items()}
    return prepare(settings)(texts, keep)(text_of(document), among)
