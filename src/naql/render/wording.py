"""The words that every view uses for the same thing."""

from naql.core.passage import Attribution, Kind, Passage
from naql.core.report import DocumentReport
from naql.core.settings import Settings
from naql.text.languages import CODES, language

KINDS: dict[Kind, str] = {"verbatim": "Same words", "paraphrase": "Reworded", "translation": "Translated"}
ATTRIBUTIONS: dict[Attribution, str] = {
    "none": "no citation found",
    "cited": "cited, but not in quotation marks",
    "quoted": "quoted, not counted",
    "bibliography": "bibliography, not counted",
    "template": "given to everyone, not counted",
}
MOST_NAMED_SOURCES = 8
CAUTION = "Similarity is the share of words that match a source. A person must judge if that is misconduct."


def percent(share: float) -> str:
    """It says 0% and 100% only when they are exact, and has tenths below 1%."""
    if 0 < share < 0.01:
        return f"{int(share * 1000 + 0.5) / 10}%" if share >= 0.001 else "<0.1%"
    if 0.99 < share < 1 - 1e-9:
        return "99%"
    return f"{int(share * 100 + 0.5)}%"


def score(document: DocumentReport) -> str:
    return "not read" if document.similarity is None else percent(document.similarity)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def extent(words: int, code: str) -> str:
    return counted(words, "word") + (f" of {language(code).name}" if code in CODES else "")


def kind_label(passage: Passage) -> str:
    source = passage.source_language
    if passage.kind == "translation" and source in CODES and source != passage.language:
        return f"Translated from {language(source).name}"
    return KINDS[passage.kind]


def made_by(settings: Settings) -> str:
    parts = [f"naql {settings.version}"]
    if settings.method != "naql":
        parts.append(f"method {settings.method}")
    parts += [f"{name} {value}" for name, value in settings.options.items()]
    parts.append(f"passages of {counted(settings.min_words, 'word')} or more")
    if settings.lexical:
        parts.append("words only, so translations were not checked")
    if settings.model:
        parts.append(f"model {settings.model}")
    return "; ".join(parts)


def named_sources(document: DocumentReport, settings: Settings) -> int:
    """How many of the largest sources get a row of their own. The rest are pooled as "other"."""
    shares = [source.share for source in document.sources]
    # Ahnaf et al. pool shares under 2%. In a thesis every source may be that small, so ours scales.
    small = 0.02 if settings.method == "tfidf" else min(0.01, max(shares, default=0) / 10)
    named = min(MOST_NAMED_SOURCES, sum(share >= small for share in shares))
    return named + (len(shares) == named + 1)


def ranked(documents: tuple[DocumentReport, ...]) -> list[DocumentReport]:
    """Unreadable files first, since nothing is known of them, then the most similar."""
    return sorted(documents, key=lambda document: -2 if document.similarity is None else -document.similarity)


def some_of(names: tuple[str, ...], most: int = 5) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
