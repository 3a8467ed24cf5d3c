"""A corpus after Haneef et al. (2019): a fragment is a source, and each rewrite a suspicious text."""

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from random import Random

from naql.core.document import Document, Span
from naql.core.errors import InputError
from naql.lab.corpus import obfuscate
from naql.lab.corpus.corpus import Case, Corpus, CorpusPair, CorpusText
from naql.lab.corpus.monolingual import domain_of
from naql.lab.corpus.obfuscate import Wording
from naql.lab.corpus.plan import free_fragment
from naql.lab.corpus.prose import PARAGRAPH_BREAK, Fragment, Prose, finished
from naql.lab.corpus.quota import Quota
from naql.lab.corpus.settings import CorpusSettings, Range
from naql.lab.corpus.statistics import rewrite_table
from naql.lab.corpus.written import INDEPENDENT, PARAPHRASE, Written
from naql.render.wording import counted
from naql.text.analysis import analyse
from naql.translate import Translator
from naql.translate.thesaurus import Thesaurus

TRANSLATION, SPUN_TRANSLATION = "automatic-translation", "spun-translation"
GLOSS, SPUN_GLOSS = "gloss", "spun-gloss"
MANUAL_PARAPHRASE = "manual-paraphrase"
LEVELS = (TRANSLATION, GLOSS, SPUN_TRANSLATION, SPUN_GLOSS, MANUAL_PARAPHRASE, INDEPENDENT)


@dataclass(eq=False)
class Original:
    text: str
    language: str
    size: str
    domain: str
    origin: str
    written: list[Written] = field(default_factory=list)


def build_cross_lingual(
    documents: Sequence[Prose],
    written: Sequence[Written],
    settings: CorpusSettings,
    translator: Translator,
    thesaurus_of: Callable[[str], Thesaurus],
) -> Corpus:
    """Fragments that people wrote about come first, so that every level covers them."""
    random, target = Random(settings.seed), settings.target_language
    literal, spun = (GLOSS, SPUN_GLOSS) if translator.is_gloss else (TRANSLATION, SPUN_TRANSLATION)
    corpus = Corpus(kinds=(INDEPENDENT, literal, spun, MANUAL_PARAPHRASE))
    originals = _originals(documents, written, settings, random, corpus.notes)
    translations = translate_all(translator, [original.text for original in originals], target)
    context = " ".join(dict.fromkeys(" ".join(translations).split()))
    wordings = [Wording.of(translation, target, context) for translation in translations]
    synonyms = obfuscate.look_up(wordings, thesaurus_of)
    labels = {"type": GLOSS if translator.is_gloss else "translation", "translator": translator.name}
    unspun = 0
    for original, translation, wording in zip(originals, translations, wordings, strict=True):
        source = _add_source(corpus, original, translation)
        if not wording.words:
            raise InputError(f"{translator.name} gave no words for: {original.text[:80]}")
        _add_rewrite(corpus, original, source, translation, target, literal, labels)
        text, operations = obfuscate.substitute(wording, settings.spin / 100, random, synonyms)
        if operations:
            _add_rewrite(
                corpus, original, source, text, target, spun, labels | {"operations": str(operations)}
            )
        unspun += not operations
        _add_written(corpus, original, source)
    if unspun:
        corpus.notes.append(f"Not spun, as no word has a synonym: {counted(unspun, 'fragment')}.")
    for level, kind in ((PARAPHRASE, MANUAL_PARAPHRASE), (INDEPENDENT, INDEPENDENT)):
        if not any(text.level == level for text in written):
            corpus.notes.append(f"The level '{kind}' is empty: people write it (--written, or the web app).")
    corpus.tables = [rewrite_table(corpus.pairs, settings, LEVELS)]
    return corpus


def add_written(corpus: Corpus, written: Sequence[Written], settings: CorpusSettings) -> None:
    """Add people's texts to a monolingual corpus, each as a pair of its own."""
    corpus.kinds += (MANUAL_PARAPHRASE, INDEPENDENT)
    before = len(corpus.pairs)
    for original in _written_originals(written, settings):
        _add_written(corpus, original, _add_source(corpus, original, None))
    corpus.tables.append(rewrite_table(corpus.pairs[before:], settings, LEVELS))


def cut_fragments(
    documents: Sequence[Prose], count: int, settings: CorpusSettings, random: Random, notes: list[str]
) -> list[Original]:
    """Each size in its proportion, while the text lasts. No two overlap, and documents take turns."""
    used: dict[Prose, list[Fragment]] = defaultdict(list)
    queues = {size: deque(random.sample(documents, len(documents))) for size in settings.size_words}
    quota = Quota(settings.size_weights)
    originals = []
    for size in (quota.take() for _ in range(count)):
        while queues[size]:
            document = queues[size].popleft()
            if fragment := free_fragment([document], settings.size_words[size], used[document], random):
                used[document].append(fragment)
                queues[size].append(document)
                originals.append(
                    Original(fragment.text, document.language, size, domain_of(document), document.name)
                )
                break
    if count > 0 and not originals:
        raise InputError("too little text for the settings: no run of whole sentences fits size_words")
    reached = Counter(original.size for original in originals)
    for size, due in quota.used.items():
        if reached[size] < due:
            notes.append(f"{due} fragments should be {size}, and the inputs allowed {reached[size]}.")
    return originals


def size_of(words: int, sizes: Mapping[str, Range]) -> str:
    fitting = (name for name, (_, most) in sorted(sizes.items(), key=lambda size: size[1]) if words <= most)
    return next(fitting, f"over {max(most for _, most in sizes.values())} words")


def translate_all(translator: Translator, texts: Sequence[str], target: str) -> list[str]:
    """In one call, as a command or a model is slow to start."""
    whole = Document("", PARAGRAPH_BREAK.join(texts))
    translation = translator.translate(analyse(whole), target)
    starts = [0, *accumulate(len(text) + len(PARAGRAPH_BREAK) for text in texts)]
    spans: dict[int, Span] = {}
    for link in translation.links:
        index = bisect_right(starts, link.source_start) - 1
        spans[index] = Span(spans.get(index, link).start, link.end)
    return [spans.get(index, Span(0, 0)).of(translation.document.text).strip() for index in range(len(texts))]


def _originals(
    documents: Sequence[Prose],
    written: Sequence[Written],
    settings: CorpusSettings,
    random: Random,
    notes: list[str],
) -> list[Original]:
    target = settings.target_language
    foreign = [document for document in documents if document.language != target]
    if documents and not foreign:
        raise InputError(f"the documents are already in '{target}': name another language with --target")
    if len(foreign) < len(documents):
        notes.append(
            f"Left out as already in '{target}': {counted(len(documents) - len(foreign), 'document')}."
        )
    originals = {original.text: original for original in _written_originals(written, settings)}
    count = settings.fragments - len(originals) if foreign or not written else 0
    for original in cut_fragments(foreign, count, settings, random, notes):
        originals.setdefault(original.text, original)
    return list(originals.values())


def _written_originals(written: Sequence[Written], settings: CorpusSettings) -> list[Original]:
    originals: dict[str, Original] = {}
    for text in written:
        source = Prose.of(analyse(Document("", text.source)))
        size = size_of(source.words, settings.size_words)
        new = Original(source.text.strip(), source.language, size, text.domain or "general", "written texts")
        originals.setdefault(" ".join(new.text.split()), new).written.append(text)
    return list(originals.values())


def _add_source(corpus: Corpus, original: Original, translation: str | None) -> CorpusText:
    translated = None if translation is None else finished([translation])
    source = CorpusText(finished([original.text]), original.language, {"from": original.origin}, translated)
    corpus.sources.append(source)
    return source


def _add_written(corpus: Corpus, original: Original, source: CorpusText) -> None:
    for written in original.written:
        text = Prose.of(analyse(Document("", written.text)))
        level = MANUAL_PARAPHRASE if written.level == PARAPHRASE else INDEPENDENT
        _add_rewrite(corpus, original, source, text.text.strip(), text.language, level, {"type": "simulated"})


def _add_rewrite(
    corpus: Corpus,
    original: Original,
    source: CorpusText,
    text: str,
    language: str,
    level: str,
    labels: dict[str, str],
) -> None:
    corpus.suspicious.append(suspicious := CorpusText(finished([text]), language, {"level": level}))
    case = Case(Span(0, len(text)), Span(0, len(original.text)), {"obfuscation": level} | labels)
    about = {"level": level, "size": original.size, "domain": original.domain}
    corpus.pairs.append(CorpusPair(suspicious, source, level, about, [] if level == INDEPENDENT else [case]))
