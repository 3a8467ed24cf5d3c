"""The pairs of texts that the acceptance models are fitted on. Only every other pair of a corpus is used."""

import json
import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from random import Random

import numpy as np

from naql.core.document import Document, Span
from naql.lab.counter import read_counter
from naql.lab.pan.evaluate import read_truth
from naql.lab.pan.files import read_pairs
from naql.text.analysis import Text, analyse

CORPORA = (
    "pan13-train",
    "translated/news",
    "translated/medical",
    "translated/amateur",
    "translated/same-language",
)
HONEST_ARTICLES = 500


@dataclass(frozen=True)
class LabelledPair:
    corpus: str
    text: Text
    source: Text
    cases: list[tuple[Span, Span]]
    """In words."""
    is_cut: bool = False
    """Whether the cases were cut down in the document only, so that their sources are too wide."""
    derivation: int | None = None

    @property
    def languages(self):
        return {self.text.language, self.source.language}


@cache
def read_text(path):
    return analyse(Document(path.name, path.read_bytes().decode("utf-8-sig")))


def _in_words(text, source, cases):
    return [(text.words_in(case.span), source.words_in(case.source_span)) for case in cases]


@cache
def read_corpus(data, corpus):
    """Each pair of the corpus with its truth file."""
    folder = data / corpus
    truth = {file.name: file for file in read_truth(folder)}
    pairs = []
    for pair in read_pairs(folder / "pairs"):
        text, source = read_text(folder / "susp" / pair.document), read_text(folder / "src" / pair.source)
        file = truth[pair.file_name]
        pairs.append((LabelledPair(corpus, text, source, _in_words(text, source, file.annotations)), file))
    return pairs


def fitting_pairs(data, model):
    random = Random(0)
    pairs = [pair for corpus in CORPORA for pair, _ in read_corpus(data, corpus)[::2]]
    reused = [pair for pair in pairs if pair.cases and pair.cases[0][1].length < 3 * pair.cases[0][0].length]
    honest = list(honest_pairs(data))
    on_one_topic = [pair for pair in pairs if not pair.cases and pair.corpus != "pan13-train"] + honest
    return [
        *pairs,
        *honest,
        *filter(None, (sprinkle(pair, random) for pair in honest[::2])),
        *news_pairs(data),
        *book_pairs(data, random),
        *(shorten(pair, random) for pair in reused),
        *(unpunctuate(pair) for pair in pairs if pair.corpus != "pan13-train" and random.random() < 0.2),
        *filter(None, (interrupt(pair, random) for pair in reused if random.random() < 0.3)),
        *(crop(pair, *pair.cases[0]) for pair in reused if len(pair.cases) == 1 and random.random() < 0.4),
        *(crop(pair, *place) for pair in on_one_topic for place in nearest_places(pair, model)),
    ]


def crop(pair, words, source_words):
    """Keep a paragraph of each text. So little text gives no sign of which words are merely its topic."""
    texts, cases = [], []
    for text, middle in ((pair.text, words), (pair.source, source_words)):
        first, last = max(text.sentence_at(middle.start) - 1, 0), text.sentence_at(middle.end - 1) + 2
        start, end = text.sentence_spans[first:last].ravel()[[0, -1]].tolist()
        texts.append(analyse(Document(text.document.name, text.document.text[start:end])))
        cases.append(texts[-1].words_in(Span(*(offset - start for offset in text.characters_of(middle)))))
    return replace(pair, text=texts[0], source=texts[1], cases=[tuple(cases)] if pair.cases else [])


def nearest_places(pair, model):
    """The two pairs of sentences in honest texts that are most alike."""
    cosines = model.sentence_vectors(pair.text) @ model.sentence_vectors(pair.source).T
    cosines *= np.outer(np.diff(pair.text.sentence_bounds) > 10, np.diff(pair.source.sentence_bounds) > 10)
    for row in np.argsort(-cosines.max(axis=1))[:2].tolist():
        sides = (pair.text, row), (pair.source, cosines[row].argmax())
        yield [text.words_of(sentence) for text, sentence in sides]


def shorten(pair, random):
    """Leave one sentence of each case, as users meet them and the corpora do not."""
    text, parts, kept, position = pair.text, [], [], 0
    for words, source_words in sorted(pair.cases):
        sentence = random.randint(text.sentence_at(words.start), text.sentence_at(words.end - 1))
        start, end = text.words_of(sentence)
        whole, one = (
            text.characters_of(words),
            text.characters_of(Span(max(start, words.start), min(end, words.end))),
        )
        parts.append(text.document.text[position : whole.start])
        offset = sum(map(len, parts))
        parts.append(one.of(text.document.text))
        kept.append((Span(offset, offset + one.length), source_words))
        position = whole.end
    short = analyse(Document(text.document.name, "".join(parts) + text.document.text[position:]))
    cases = [(short.words_in(span), source_words) for span, source_words in kept]
    return replace(pair, text=short, cases=cases, is_cut=True)


def interrupt(pair, random):
    """Move a few of the writer's own sentences into the middle of a case, which makes it two."""
    text, (words, source_words) = pair.text, min(pair.cases)
    first, last = text.sentence_at(words.start), text.sentence_at(words.end - 1)
    if len(pair.cases) > 1 or first == last or first < 4:
        return None
    raw, whole = text.document.text, text.characters_of(words)
    moved, middle = text.sentence_spans[[random.randint(1, 3), random.randint(first + 1, last)], 0].tolist()
    changed = analyse(Document(text.document.name, raw[moved:middle] + raw[:moved] + raw[middle:]))
    halves = Span(whole.start - moved, middle - moved), Span(middle, whole.end)
    return replace(
        pair, text=changed, cases=[(changed.words_in(half), source_words) for half in halves], is_cut=True
    )


def sprinkle(pair, random):
    """Copy a sentence here and there into an honest text, in the source's order."""
    text, source = pair.text, pair.source
    long_enough = np.flatnonzero(np.diff(source.sentence_bounds) >= 15).tolist()
    count, step, source_step = random.randint(3, 8), random.randint(2, 8), random.randint(1, 5)
    places = range(1, len(text.sentence_spans), step)[:count]
    raw, parts, cases, position = text.document.text, [], [], 0
    for place, sentence in zip(places, long_enough[::source_step], strict=False):
        copied = Span(*source.sentence_spans[sentence]).of(source.document.text)
        parts.append(raw[position : (position := text.sentence_spans[place, 0])])
        start = sum(map(len, parts))
        parts.append(copied + " ")
        cases.append((Span(start, start + len(copied)), source.words_of(sentence)))
    changed = analyse(Document(text.document.name, "".join(parts) + raw[position:]))
    return cases and replace(
        pair, text=changed, cases=[(changed.words_in(own), other) for own, other in cases]
    )


def unpunctuate(pair):
    bare = analyse(
        Document(pair.text.document.name, re.sub(r"[.,;:!?۔،؟।\n\"“”]", " ", pair.text.document.text))
    )
    cases = [
        (bare.words_in(pair.text.characters_of(words)), source_words) for words, source_words in pair.cases
    ]
    return replace(pair, text=bare, cases=cases)


def news_pairs(data):
    """Journalists' own rewriting, which no script imitates. Only the whole story has a label."""
    for story, report, derivation in islice(read_counter(data / "counter"), 0, None, 2):
        yield LabelledPair("counter", analyse(story), analyse(report), [], derivation=derivation)


def book_pairs(data, random):
    """Every other suspicious book of pan11-sample, with its sources and with some other books."""
    folder = data / "pan11-sample"
    names = sorted(path.name for path in (folder / "source").glob("*.txt"))
    for file in sorted(read_truth(folder / "suspicious"), key=lambda file: file.name)[::2]:
        text = read_text(folder / "suspicious" / file.document)
        for name in sorted({*(case.source for case in file.annotations), *random.sample(names, 6)}):
            source = read_text(folder / "source" / name)
            if source.language == text.language:
                cases = [case for case in file.annotations if case.source == name]
                yield LabelledPair("pan11-sample", text, source, _in_words(text, source, cases))


def honest_pairs(data):
    """Alternate paragraphs of an article share its topic and names, and no passage. Its lead is a summary."""
    with (data / "wikipedia.jsonl").open(encoding="utf-8") as lines:
        for line in islice(lines, HONEST_ARTICLES):
            paragraphs = [part for part in json.loads(line)["text"].split("\n") if len(part) > 200][5:45]
            text, source = (analyse(Document("half", "\n\n".join(paragraphs[first::2]))) for first in (0, 1))
            if len(source):
                yield LabelledPair("wikipedia", text, source, [])
