"""Fragments for volunteers to write about."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from naql.core.document import Document
from naql.intake.collect import Input
from naql.lab.corpus.build import read_prose
from naql.lab.corpus.rewrites import cut_fragments, translate_all
from naql.lab.corpus.settings import CorpusSettings
from naql.lab.corpus.written import Prompt
from naql.text.analysis import Text, analyse
from naql.translate import Translator, make_translator

KEY_WORDS = 6


def make_prompts(
    documents: Iterable[Input], settings: CorpusSettings, translator: Translator | None
) -> tuple[list[Prompt], list[str]]:
    """The prompts, and notes on what fell short. Without a translator, other languages are glossed."""
    notes: list[str] = []
    target = settings.target_language
    prose = read_prose(documents, notes, notes, translator, target)
    originals = cut_fragments(prose, settings.fragments, settings, Random(settings.seed), notes)
    foreign = [original.text for original in originals if original.language != target]
    translator = translator or make_translator("gloss")
    renderings = dict(zip(foreign, translate_all(translator, foreign, target), strict=True))
    prompts = []
    for original in originals:
        text = analyse(Document("", original.text), original.language)
        rendering = renderings.get(original.text, original.text)
        name = translator.name if original.text in renderings else ""
        prompts.append(
            Prompt(
                original.text,
                original.language,
                len(text),
                original.domain,
                _key_words(text),
                rendering,
                name,
            )
        )
    return prompts, notes


def _key_words(text: Text) -> list[str]:
    weights: Counter[str] = Counter()
    is_telling = ~text.is_stop & ~text.is_number
    for word, surprisal in zip(text.written_words(), (text.surprisal * is_telling).tolist(), strict=True):
        weights[word] += surprisal
    return sorted(word for word, weight in weights.most_common(KEY_WORDS) if weight)
