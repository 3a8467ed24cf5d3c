"""A corpus in numbers, laid out as in the two papers."""

from collections import Counter
from collections.abc import Mapping, Sequence

from naql.lab.corpus.corpus import Corpus, CorpusPair
from naql.lab.corpus.settings import NONE, OBFUSCATIONS, CorpusSettings
from naql.lab.table import Cell, Row, Table

MOST_DOMAINS = 9


def monolingual_tables(
    corpus: Corpus, settings: CorpusSettings, bands: Mapping[str, int], clusters: tuple[str, int]
) -> list[Table]:
    """Khoshnavataher et al.'s Table 3."""
    cases = [case.labels for pair in corpus.pairs for case in pair.cases]
    documents = [
        ("Source documents", len(corpus.sources)),
        ("Suspicious documents with plagiarism", sum(bands.values())),
        ("Suspicious documents without", len(corpus.suspicious) - sum(bands.values())),
        clusters,
        ("Pairs", len(corpus.pairs)),
        ("Cases without obfuscation", sum(case["obfuscation"] == NONE for case in cases)),
        ("Cases with obfuscation", sum(case["obfuscation"] != NONE for case in cases)),
    ]
    degrees = Counter((case["obfuscation"], case["obfuscation_degree"]) for case in cases)
    totals = Counter(case["obfuscation"] for case in cases)
    obfuscations: list[Row] = [
        (name, *(degrees[name, degree] for degree in settings.degree_percent), totals[name])
        for name in OBFUSCATIONS
    ]
    sizes = Counter(case["size"] for case in cases)
    lengths = [(name, f"{low}-{high}", sizes[name]) for name, (low, high) in settings.fragment_words.items()]
    reuse = [
        (name.replace("_", " "), f"{low}-{high}%", bands.get(name, 0))
        for name, (low, high) in settings.reuse_percent.items()
    ]
    return [
        Table("Documents and cases", ("what", "count"), documents),
        Table(
            "Cases by obfuscation and degree", ("obfuscation", *settings.degree_percent, "all"), obfuscations
        ),
        Table("Cases by length", ("length", "words", "cases"), lengths),
        Table("Plagiarism per document", ("amount", "share of words", "documents"), reuse),
    ]


def rewrite_table(pairs: Sequence[CorpusPair], settings: CorpusSettings, levels: Sequence[str]) -> Table:
    """Haneef et al.'s Table 2."""
    domains = [name for name, _ in Counter(pair.about["domain"] for pair in pairs).most_common()]
    shown = domains[:MOST_DOMAINS]

    def counts(group: Sequence[CorpusPair]) -> list[Cell]:
        by_domain = Counter(pair.about["domain"] for pair in group)
        others = [sum(by_domain[name] for name in domains[MOST_DOMAINS:])] if domains != shown else []
        return [len(group), *(by_domain[name] for name in shown), *others]

    rows = [
        [size, level, *counts(group)]
        for size in dict.fromkeys([*settings.size_words, *(pair.about["size"] for pair in pairs)])
        for level in levels
        if (group := [pair for pair in pairs if (pair.about["size"], pair.kind) == (size, level)])
    ]
    header = ("size", "level", "pairs", *shown, *(["other domains"] if domains != shown else []))
    return Table("Pairs by size, level and domain", header, [*rows, ["all", "all", *counts(pairs)]])
