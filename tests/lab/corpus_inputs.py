"""An invented language of topics, with the treebank, thesaurus and translations that go with it."""

import json
from itertools import product
from random import Random

from naql.core.document import Document

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
ENDINGS = {"NOUN": "tion", "VERB": "ized", "ADJ": "ful"}
PATTERN = ["the", "ADJ", "NOUN", "VERB", "the", "NOUN", "of", "the", "ADJ", "NOUN", "and", "NOUN"]
TOPICS = ("rivers", "metals", "music")
_ROOTS = ["".join(parts) for parts in Random(0).sample(list(product(SYLLABLES, repeat=3)), 240)]
ROOTS = {topic: _ROOTS[index::3] for index, topic in enumerate(TOPICS)}
_URDU = str.maketrans("abdfgiklmnoprtuvz", "ابدفگیکلمنوپرتھچز")


def tagged_sentence(topic, random):
    slots = PATTERN[: random.choice((6, 10, 12))]
    return [(random.choice(ROOTS[topic]) + ENDINGS[s], s) if s in ENDINGS else (s, s.upper()) for s in slots]


def sentence(topic, random):
    return " ".join(word for word, _ in tagged_sentence(topic, random)).capitalize() + "."


def tag_of(word):
    return next((tag for tag, ending in ENDINGS.items() if word.endswith(ending)), word.upper())


def articles(count=48, seed=0, categories=True, paragraphs=(4, 16)):
    random = Random(seed)
    documents = []
    for number in range(count):
        topic = TOPICS[number % len(TOPICS)]
        parts = (
            " ".join(sentence(topic, random) for _ in range(5)) for _ in range(random.randint(*paragraphs))
        )
        documents.append(Document(f"{topic}-{number}", "\n\n".join(parts), categories=(topic,) * categories))
    return documents


def as_jsonl(documents):
    records = ({"id": one.name, "text": one.text, "categories": one.categories} for one in documents)
    return "".join(json.dumps(record) + "\n" for record in records)


def treebank():
    random, blocks = Random(1), []
    for _ in range(40):
        tokens = [*tagged_sentence(random.choice(TOPICS), random), (".", "PUNCT")]
        rows = (f"{n}\t{word}\t_\t{tag}\t_\t_\t0\t_\t_\t_\n" for n, (word, tag) in enumerate(tokens, 1))
        blocks.append("".join(rows))
    return "\n".join(blocks) + "\n"


def synonym(word):
    return f"syn{word}"


def thesaurus():
    words = [root + ending for root in _ROOTS for ending in ENDINGS.values()]
    return "".join(f"{n}-n\tlemma\t{one}\n" for n, word in enumerate(words) for one in (word, synonym(word)))


def in_urdu(line):
    words = (
        word[:6].translate(_URDU) if len(word) > 3 else "کے" for word in line.lower().rstrip(".").split()
    )
    return " ".join(words) + " ہے۔"


def save_resources(folder):
    """Returns Urdu documents, for which ur.txt and en.txt hold the aligned lines."""
    random = Random(2)
    english = [[sentence(topic, random) for _ in range(40)] for topic in TOPICS]
    urdu = [list(map(in_urdu, lines)) for lines in english]
    files = {
        "treebank.conllu": treebank(),
        "wordnet.tab": thesaurus(),
        "en.txt": "\n".join(line for lines in english for line in lines),
        "ur.txt": "\n".join(line for lines in urdu for line in lines),
    }
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")
    return [
        Document(topic, " ".join(lines), categories=(topic,))
        for topic, lines in zip(TOPICS, urdu, strict=True)
    ]
