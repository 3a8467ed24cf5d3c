"""`naql corpus build` and `naql corpus analyse`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from naql.cli.console import FINISHED, NOT_ALL_READ, add_command, say

_BUILD = "naql corpus build articles.jsonl --out corpus --treebank fa.conllu --thesaurus wn-data-fas.tab"
_BUILD_ACROSS = (
    "naql corpus build urdu/ --out corpus --translator aligned:ur.txt,en.txt --written people.jsonl"
)
_ANALYSE = "naql corpus analyse corpus --out analysis"
_TRANSLATORS = "gloss, aligned:FILE,FILE, aligned:FOLDER, model:NAME_OR_FOLDER or command:COMMAND"


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "corpus", "build and analyse plagiarism corpora", _BUILD, _ANALYSE)
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    build = add_command(actions, "build", "make a PAN pairs corpus from documents", _BUILD, _BUILD_ACROSS)
    add = build.add_argument
    add("documents", nargs="+", metavar="PATH", help="a file, folder, zip archive or JSON Lines file")
    add("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add("--seed", type=int, metavar="N", help="the same seed gives the same bytes (default: 0)")
    add("--settings", type=Path, metavar="TOML", help="such as a built corpus's settings.toml")
    add("--treebank", type=Path, metavar="CONLLU", help="trains the tagger for part-of-speech shuffling")
    add("--thesaurus", type=Path, metavar="FILE", help="an OMW wordnet or MyThes file (default: the model)")
    add("--translator", metavar="SPEC", help=f"makes the corpus cross-lingual: {_TRANSLATORS}")
    add("--target", metavar="LANGUAGE", help="the language to translate into (default: en)")
    add("--written", type=Path, metavar="JSONL", help="people's paraphrases and independent texts")
    build.set_defaults(run=_build)

    summary = "measure overlap and count edit operations in a PAN pairs corpus"
    analyse = add_command(actions, "analyse", summary, _ANALYSE)
    add = analyse.add_argument
    add("corpus", type=Path, metavar="DIR", help="a folder with pairs, src/, susp/ and truth XML")
    add("--out", type=Path, metavar="DIR", help="a new or empty folder for the plots and every table")
    add("--translator", metavar="SPEC", help=f"{_TRANSLATORS} (default: the corpus's own, else gloss)")
    add("--by-document", action="store_true", help="also print a row for each case and clean pair")
    analyse.set_defaults(run=_analyse)


def _build(arguments: Namespace) -> int:
    from naql.core.errors import InputError
    from naql.lab.corpus.build import build_corpus
    from naql.lab.corpus.settings import CorpusSettings

    if arguments.target and not arguments.translator:
        raise InputError(f"--target needs --translator: {_TRANSLATORS}")
    settings = CorpusSettings.from_toml(arguments.settings) if arguments.settings else CorpusSettings()
    given = {"seed": arguments.seed, "target_language": arguments.target}
    built = build_corpus(
        arguments.documents,
        arguments.out,
        replace(settings, **{name: value for name, value in given.items() if value is not None}),
        treebank=arguments.treebank,
        thesaurus=arguments.thesaurus,
        translator=arguments.translator,
        written=arguments.written or (),
    )
    print(built)
    return _finish(built.unread, built.folder)


def _analyse(arguments: Namespace) -> int:
    from naql.lab.corpus.analyse import analyse_corpus
    from naql.lab.corpus.plots import check_can_write, write_analysis

    if arguments.out:
        check_can_write(arguments.out)
    analysis = analyse_corpus(arguments.corpus, arguments.translator)
    print(analysis)
    if arguments.by_document:
        print(f"\n{analysis.by_document().as_text()}")
    if arguments.out:
        write_analysis(analysis, arguments.out)
    else:
        say("For plots, and the figures of each document, name a folder with --out")
    return _finish(analysis.unread, arguments.out)


def _finish(unread: tuple[str, ...], written: Path | None) -> int:
    for line in unread:
        say(f"naql: {line}")
    if written:
        say(f"Wrote {written}")
    return NOT_ALL_READ if unread else FINISHED
