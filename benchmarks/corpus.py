"""The corpus builder on public data: prints Markdown tables.

    NAQL_DATA=FOLDER python benchmarks/corpus.py [tagger] [persian] [urdu] [speed]

`urdu` needs Apertium's spa-eng pair. `speed` means something only on an idle machine.
"""

import json
import os
import subprocess
import sys
from itertools import groupby, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from naql.core.document import Document
from naql.core.settings import PAN_MIN_WORDS, Settings
from naql.lab.corpus.analyse import analyse_corpus
from naql.lab.corpus.analysis import MEASURES, mean_overlap
from naql.lab.corpus.build import build_corpus, read_prose
from naql.lab.corpus.rewrites import (
    MANUAL_PARAPHRASE,
    SPUN_TRANSLATION,
    TRANSLATION,
    cut_fragments,
    translate_all,
)
from naql.lab.corpus.settings import CorpusSettings
from naql.lab.corpus.tagger import Tagger, read_treebank
from naql.lab.corpus.written import INDEPENDENT, PARAPHRASE, Written
from naql.lab.pan.align import align
from naql.lab.pan.evaluate import evaluate_folders
from naql.lab.table import Table
from naql.translate import make_translator

DATA = Path(os.environ.get("NAQL_DATA") or sys.exit("Set NAQL_DATA to the folder that holds builder/"))
INPUTS = DATA / "builder"
PAPER_DOCUMENTS = 2114
TABLE_7 = {
    TRANSLATION: (1.00, 1.00, 1.00, 1.00, 1.00, 1.00),
    SPUN_TRANSLATION: (0.68, 0.44, 0.31, 0.22, 0.16, 0.20),
    MANUAL_PARAPHRASE: (0.52, 0.21, 0.11, 0.07, 0.04, 0.15),
    INDEPENDENT: (0.22, 0.01, 0.00, 0.00, 0.00, 0.05),
}
STAND_INS = """What stood in:

- for Google Translate, Apertium's English rendering of NTREX's Spanish version of each Urdu line;
- for the spinning sites, neighbours in the static table;
- for volunteers' paraphrases, the journalists' English original of the same lines;
- for independent texts, other lines of the same English article."""


def show(*parts):
    for part in parts:
        print(part.as_text() if isinstance(part, Table) else part, end="\n\n", flush=True)


def treebank(name, part):
    return INPUTS / "treebanks" / f"{name}-ud-{part}.conllu"


def tagger(_):
    rows = []
    for name in ("fa_seraji", "ur_udtb", "en_ewt"):
        training, test = (read_treebank(treebank(name, part)) for part in ("dev", "test"))
        sizes = (sum(len(sentence.tags) for sentence in part) for part in (training, test))
        rows.append((name, *sizes, Tagger(training).accuracy(test)))
    header = ("treebank", "tokens trained on", "tokens tested", "accuracy")
    show(
        Table("The tagger, trained on each treebank's dev file and tested on its test file", header, rows, 4)
    )


def detection(corpus, title, lexical_too):
    rows = []
    for lexical in (False, True)[: 1 + lexical_too]:
        out = corpus.with_name(f"{corpus.name}-detections-{lexical}")
        settings = Settings(lexical=lexical, min_words=PAN_MIN_WORDS)
        align(corpus / "pairs", corpus / "src", corpus / "susp", out, settings)
        result = evaluate_folders(corpus, out)
        for name, scores in {"all": result.overall, **result.by_obfuscation}.items():
            flagged = f"{result.clean_flagged} of {result.clean}" if name == "all" else ""
            run = "--lexical" if lexical else "default"
            rows.append((run, name, scores.cases, scores.macro.plagdet, *scores.macro, flagged))
    header = (
        "run",
        "obfuscation",
        "cases",
        "plagdet",
        "precision",
        "recall",
        "granularity",
        "clean pairs flagged",
    )
    return Table(f"`pan align` and `pan evaluate` on the {title} corpus", header, rows, 4)


def persian(scratch):
    built = build_corpus(
        INPUTS / "fa-wikipedia.jsonl",
        scratch / "persian",
        treebank=treebank("fa_seraji", "dev"),
        thesaurus=INPUTS / "wordnets" / "wn-data-fas.tab",
    )
    analysis = analyse_corpus(built.folder)
    show(built, detection(built.folder, "Persian", lexical_too=True), analysis.by("degree"), analysis.edits())


def lines_of(name):
    text = (INPUTS / "parallel" / name).read_text(encoding="utf-8")
    return [" ".join(line.split()) for line in text.removesuffix("\n").split("\n")]


def stand_in_texts(documents, articles, machine):
    """People's texts are stood in for by the English from which the Urdu was translated."""
    human = make_translator(f"aligned:{INPUTS / 'parallel/ur.txt'},{INPUTS / 'parallel/en.txt'}")
    prose = read_prose(documents, [], [], machine)
    settings = CorpusSettings()
    originals = cut_fragments(prose, settings.fragments, settings, Random(0), [])
    english = lines_of("en.txt")
    texts = translate_all(human, [original.text for original in originals], "en")
    for original, text in zip(originals, texts, strict=True):
        yield Written(PARAPHRASE, original.text, text, original.domain)
        others = []
        for line in (english[row] for row in articles[original.origin] if english[row] not in text):
            if len(" ".join(others).split()) < len(text.split()):
                others.append(line)
        if others:
            yield Written(INDEPENDENT, original.text, " ".join(others), original.domain)


def urdu(scratch):
    names, lines = lines_of("docs.tsv"), lines_of("ur.txt")
    articles = {name: list(rows) for name, rows in groupby(range(len(names)), names.__getitem__)}
    documents = [
        Document(name, " ".join(lines[row] for row in rows), categories=(name.partition(".")[0],))
        for name, rows in articles.items()
    ]
    english = make_translator("command:apertium -u spa-eng").translate_sentences(
        lines_of("es.txt"), "es", "en"
    )
    (scratch / "apertium-en.txt").write_text("\n".join(english), encoding="utf-8")
    machine = make_translator(f"aligned:{INPUTS / 'parallel/ur.txt'},{scratch / 'apertium-en.txt'}")
    written = list(stand_in_texts(documents, articles, machine))
    built = build_corpus([], scratch / "urdu", translator=machine, written=written)
    analysis = analyse_corpus(built.folder)
    means = {level: mean_overlap(group) for (level,), group in analysis.groups("level").items()}
    rows = [
        (measure, *(f"{means[level][at]:.2f} ({paper[at]:.2f})" for level, paper in TABLE_7.items()))
        for at, measure in enumerate(MEASURES)
    ]
    beside = Table("Mean overlap, with Haneef et al.'s Table 7 in brackets", ("measure", *TABLE_7), rows)
    sizes = built.tables[0]
    counts = Table(
        sizes.title.replace(", level and domain", " and level"), sizes.header[:3], [r[:3] for r in sizes.rows]
    )
    show(
        counts,
        beside,
        STAND_INS,
        analysis.edits(),
        detection(built.folder, "Urdu-English", lexical_too=False),
    )


def speed(scratch):
    rows = []
    with (DATA / "wikipedia.jsonl").open("rb") as whole:
        distinct = {json.loads(line)["text"]: line for line in whole}
    for count in (PAPER_DOCUMENTS // 10, PAPER_DOCUMENTS):
        articles, out = scratch / f"{count}.jsonl", scratch / f"wikipedia-{count}"
        articles.write_bytes(b"".join(islice(distinct.values(), count)))
        words = sum(len(text.split()) for text in islice(distinct, count))
        build = timed("build", articles, "--out", out, "--treebank", treebank("en_ewt", "dev"))
        analyse = timed("analyse", out, "--out", f"{out}-analysis")
        rows.append((count, words, len((out / "pairs").read_bytes().splitlines()), build, analyse))
    header = ("articles", "words", "pairs", "build, s", "analyse, s")
    show(Table("Whole commands on English Wikipedia, with all five obfuscations", header, rows, 1))


def timed(*arguments):
    start = perf_counter()
    subprocess.run([sys.executable, "-m", "naql", "corpus", *arguments], check=True, capture_output=True)
    return perf_counter() - start


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tagger, persian, urdu, speed)}
    with TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))
