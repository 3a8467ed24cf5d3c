"""From documents to a corpus on disk."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from naql.core.document import Document
from naql.core.errors import InputError, ModelUnavailableError, import_extra
from naql.core.progress import track
from naql.core.version import __version__
from naql.intake.collect import Input, read_documents
from naql.lab.corpus.corpus import Corpus
from naql.lab.corpus.monolingual import build_monolingual
from naql.lab.corpus.prose import Prose
from naql.lab.corpus.rewrites import add_written, build_cross_lingual
from naql.lab.corpus.settings import POS_SHUFFLE, SYNONYMS, CorpusSettings
from naql.lab.corpus.tagger import Tagger, read_treebank, train_and_test
from naql.lab.corpus.write import TRANSLATIONS, TRANSLATOR_FILE, check_destination, write_corpus
from naql.lab.corpus.written import Written, read_written
from naql.lab.table import Table, one_line
from naql.render.wording import counted
from naql.text.analysis import analyse
from naql.translate import Translator, make_translator
from naql.translate.thesaurus import Thesaurus, read_thesaurus, table_thesaurus

File = str | PathLike[str]
# Nothing of such a document is lost, so it is not counted as unread.
_NO_WORDS = "it holds no words"


@dataclass(frozen=True)
class Built:
    folder: Path
    pairs: int
    tables: tuple[Table, ...]
    notes: tuple[str, ...]
    """Where the inputs fell short of the settings."""
    unread: tuple[str, ...]
    """A line for each file that could not be read in full."""

    def __str__(self) -> str:
        return _statistics(self.tables, self.notes)


def build_corpus(
    documents: Input | Iterable[Input],
    out: File,
    settings: CorpusSettings | None = None,
    *,
    treebank: File | None = None,
    thesaurus: File | None = None,
    translator: str | Translator | None = None,
    written: File | Iterable[Written] = (),
) -> Built:
    """Build a PAN pairs corpus in the new folder `out`: cross-lingual with a translator, else monolingual."""
    settings, out = settings or CorpusSettings(), Path(out)
    check_destination(out)
    if not translator:
        import_extra("infomap", "corpus")
    texts = read_written(written) if isinstance(written, str | PathLike) else list(written)
    translator = make_translator(translator) if isinstance(translator, str) else translator
    from_file = read_thesaurus(thesaurus) if thesaurus else None

    def thesaurus_of(language: str) -> Thesaurus:
        return from_file or table_thesaurus(language)

    notes: list[str] = []
    unread: list[str] = []
    made_with = {"Program": f"naql {__version__}", "Seed": str(settings.seed)}
    if translator or settings.obfuscation_weights[SYNONYMS]:
        made_with["Synonyms"] = thesaurus_of(settings.target_language).name
    prose = read_prose(documents, notes, unread, translator, settings.target_language)
    try:
        if translator:
            made_with["Translator"] = translator.name
            if treebank:
                notes.append("The treebank was not used: no level of a cross-lingual corpus needs a tagger.")
            corpus = build_cross_lingual(prose, texts, settings, translator, thesaurus_of)
        else:
            wanted = treebank if settings.obfuscation_weights[POS_SHUFFLE] else None
            tagger = _train(wanted, prose, made_with, notes) if wanted else None
            is_only_written = texts and not prose
            corpus = (
                Corpus(()) if is_only_written else build_monolingual(prose, settings, tagger, thesaurus_of)
            )
            if texts:
                add_written(corpus, texts, settings)
    except ModelUnavailableError as error:
        raise ModelUnavailableError(
            "synonyms without a thesaurus, and a gloss, need the meaning model, which could not be had. "
            "Run `naql setup`, or give a wordnet or MyThes file with --thesaurus"
        ) from error
    tables = (*corpus.tables, Table("Made with", ("part", "what"), list(made_with.items())))
    built = Built(out, len(corpus.pairs), tables, (*notes, *corpus.notes), tuple(unread))
    records = {"settings.toml": settings.as_toml(bool(translator)), "statistics.md": f"{built}\n"}
    if translator:
        records[f"{TRANSLATIONS}/{TRANSLATOR_FILE}"] = f"{translator.name}\n"
    write_corpus(corpus, out, settings.seed, records)
    return built


def read_prose(
    documents: Input | Iterable[Input],
    notes: list[str],
    unread: list[str],
    translator: Translator | None = None,
    target: str = "en",
) -> list[Prose]:
    """The distinct documents that can be read, by name. A translator says where they may be cut."""
    inputs = [documents] if isinstance(documents, str) or not isinstance(documents, Iterable) else documents
    found, empty = [], 0
    for document in track(read_documents(inputs), "Reading"):
        if document.warnings == (_NO_WORDS,):
            empty += 1
        elif document.status != "checked":
            unread.append(f"{document.name}: {' '.join(document.warnings)}")
        if document.status != "unreadable" and len(text := analyse(document)):
            starts = [span.start for span, _ in translator.segments(text, target)] if translator else None
            found.append(Prose.of(text, starts))
    if unread and not found:
        raise InputError(unread[0])
    if empty:
        notes.append(f"Left out as they hold no words: {counted(empty, 'document')}.")
    distinct: dict[bytes, Prose] = {}
    for prose in sorted(found, key=lambda prose: prose.name):
        distinct.setdefault(prose.forms.tobytes(), prose)
    if len(distinct) < len(found):
        notes.append(f"Left out as copies of others: {counted(len(found) - len(distinct), 'document')}.")
    return list(distinct.values())


def _train(treebank: File, documents: Sequence[Prose], made_with: dict[str, str], notes: list[str]) -> Tagger:
    sentences = read_treebank(treebank)
    tagger, accuracy = train_and_test(sentences)
    made_with["Tagger"] = f"a CRF trained on {Path(treebank).name}"
    made_with["Tagger's accuracy"] = f"{accuracy:.4f} on the treebank's last tenth, which it did not see"
    language = analyse(Document("", " ".join(" ".join(tokens) for tokens, _ in sentences[:200]))).language
    for usual, _ in Counter(document.language for document in documents).most_common(1):
        if usual != language:
            notes.append(f"The treebank seems to be in '{language}' and the documents in '{usual}'.")
    return tagger


def _statistics(tables: Sequence[Table], notes: Sequence[str]) -> str:
    listed = ["\n".join(f"- {one_line(note)}" for note in notes)] if notes else []
    return "\n\n".join([*(table.as_text() for table in tables), *listed])
