"""Translation plus monolingual analysis (Haneef et al., section 5) of any PAN pairs corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from naql.core.document import Document, Span
from naql.core.errors import InputError, ModelUnavailableError
from naql.core.progress import track
from naql.detect.edits import count_edits
from naql.detect.passages import make_passage
from naql.intake.plain import read_text
from naql.lab.corpus.analysis import UNLABELLED, Analysis, Comparison, overlap_of
from naql.lab.corpus.corpus import CLEAN
from naql.lab.corpus.rewrites import size_of, translate_all
from naql.lab.corpus.settings import CorpusSettings
from naql.lab.corpus.write import TRANSLATIONS, TRANSLATOR_FILE
from naql.lab.pan.annotation import AnnotatedFile, Pair
from naql.lab.pan.evaluate import read_truth
from naql.lab.pan.files import read_pairs
from naql.lab.pan.shelf import Folder, Shelf, Warn
from naql.render.wording import counted
from naql.text.analysis import Text, analyse
from naql.translate import Translator, make_translator

_BATCH = 256
_NEEDS_MODEL = "left out, as a gloss of its source needs the model. Run `naql setup`, or give --translator"
_SIZES = CorpusSettings().size_words


class Stretch(NamedTuple):
    text: Text
    span: Span

    @classmethod
    def whole(cls, text: Text) -> "Stretch":
        return cls(text, Span(0, len(text.document.text)))

    @classmethod
    def of(cls, wording: str, language: str) -> "Stretch":
        return cls.whole(analyse(Document("", wording), language))

    @property
    def words(self) -> Span:
        return self.text.words_in(self.span)

    @property
    def wording(self) -> str:
        return self.span.of(self.text.document.text).strip()


class Subject(NamedTuple):
    """What is to be compared."""

    pair: Pair
    this: Stretch
    source: Stretch
    labels: Mapping[str, str]
    is_case: bool

    @property
    def foreign_to(self) -> str | None:
        """The suspicious text's language, if the source's is another."""
        this = self.labels.get("this_language") or self.labels.get("language")
        source = self.labels.get("source_language")
        if not this or not source:
            this, source = self.this.text.language, self.source.text.language
        return this if this != source else None


def analyse_corpus(folder: Folder, translator: str | Translator | None = None) -> Analysis:
    """Sources in another language are first put into that of their suspicious document.

    Without a `translator` that is done by the translations kept in the corpus, or else by a gloss.
    """
    folder = Path(folder)
    if not (folder / "pairs").is_file():
        raise InputError(
            f"{folder}: not a pairs corpus, which has a file named pairs, and src and susp folders"
        )
    renderer = _Renderer(folder, make_translator(translator) if isinstance(translator, str) else translator)
    unread: list[str] = []
    subjects = _subjects(folder, unread.append)
    comparisons: list[Comparison] = []
    while batch := list(islice(subjects, _BATCH)):
        for subject, source in zip(batch, renderer.sources_of(batch), strict=True):
            if source:
                comparisons.append(_compare(subject, source))
            else:
                unread.append(f"{subject.pair.file_name}: {_NEEDS_MODEL}")
    if not comparisons:
        raise InputError(unread[0])
    notes = [
        f"Compared across languages by way of {name}: {counted(count, 'text')}."
        for name, count in renderer.used.items()
    ]
    return Analysis(tuple(comparisons), tuple(notes), tuple(unread))


def _subjects(folder: Path, warn: Warn) -> Iterator[Subject]:
    pairs = sorted(read_pairs(folder / "pairs"))
    truth = {file.name if file.is_of_pair else file.document: file for file in read_truth(folder)}
    documents = Shelf(folder / "susp", [pair.document for pair in pairs], warn)
    sources = Shelf(folder / "src", [pair.source for pair in pairs], warn)
    for pair in track(pairs, "Comparing"):
        text, source = documents.take(pair.document), sources.take(pair.source)
        if text is not None and source is not None:
            yield from _subjects_of(
                pair, text, source, truth.get(pair.file_name) or truth.get(pair.document), warn
            )


def _subjects_of(
    pair: Pair, text: Text, source: Text, file: AnnotatedFile | None, warn: Warn
) -> Iterator[Subject]:
    about = dict(file.about) if file else {}
    cases = [case for case in file.annotations if case.source == Path(pair.source).name] if file else []
    if not cases:
        yield Subject(
            pair,
            Stretch.whole(text),
            Stretch.whole(source),
            {"level": CLEAN, "size": UNLABELLED} | about,
            False,
        )
    for case in cases:
        this, there = Stretch(text, case.span), Stretch(source, case.source_span)
        if this.words.length and there.words.length:
            yield Subject(pair, this, there, {**about, **case.attributes, "level": case.obfuscation}, True)
        else:
            warn(f"{pair.file_name}: the case at offset {case.span.start} holds no words of one of its texts")


class _Renderer:
    """Puts sources into the language that they are compared in."""

    def __init__(self, folder: Path, translator: Translator | None) -> None:
        self._kept = None if translator else folder / TRANSLATIONS
        self._translator = translator
        self.used: Counter[str] = Counter()

    def sources_of(self, subjects: Sequence[Subject]) -> list[Stretch | None]:
        """None for a source that needs a gloss, where the model cannot be had."""
        rendered: dict[tuple[str, str], Stretch] = {}
        wanted = defaultdict[str, dict[str, None]](dict)
        for subject in subjects:
            if target := subject.foreign_to:
                if kept := self._kept_translation(subject):
                    rendered[target, subject.source.wording] = Stretch.of(kept, target)
                else:
                    wanted[target][subject.source.wording] = None
        for target, texts in wanted.items():
            self._translator = self._translator or make_translator("gloss")
            with suppress(ModelUnavailableError):
                for text, new in zip(
                    texts, translate_all(self._translator, list(texts), target), strict=True
                ):
                    rendered[target, text] = Stretch.of(new, target)
                self.used[self._translator.name] += len(texts)
        return [
            rendered.get((one.foreign_to, one.source.wording)) if one.foreign_to else one.source
            for one in subjects
        ]

    def _kept_translation(self, subject: Subject) -> str | None:
        is_whole = subject.source.words.length == len(subject.source.text)
        if not self._kept or not is_whole or not (path := self._kept / subject.pair.source).is_file():
            return None
        self.used[read_text(self._kept / TRANSLATOR_FILE).strip()] += 1
        return read_text(path)


def _compare(subject: Subject, source: Stretch) -> Comparison:
    this, labels = subject.this, subject.labels
    words, source_words = (side.text.forms[slice(*side.words)] for side in (this, source))
    is_aligned = subject.is_case and len(source_words)
    edits = count_edits(make_passage(this.text, source.text, this.span, source.span)) if is_aligned else None
    return Comparison(
        document=subject.pair.document,
        offset=this.span.start,
        source=subject.pair.source,
        level=labels["level"],
        degree=_degree(labels.get("obfuscation_degree", UNLABELLED)),
        size=labels.get("size") or size_of(subject.source.words.length, _SIZES),
        domain=labels.get("domain", UNLABELLED),
        overlap=overlap_of(source_words, words),
        edits=edits,
    )


def _degree(label: str) -> str:
    """PAN-13 gives a number from 0 to 1, which is grouped in tenths."""
    try:
        return f"{float(label):.1f}"
    except ValueError:
        return label
