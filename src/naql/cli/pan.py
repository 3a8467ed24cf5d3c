"""`naql pan align` and `naql pan evaluate`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from naql.cli.console import FINISHED, NOT_ALL_READ, add_command, say
from naql.core.settings import METHODS, PAN_MIN_WORDS, Settings

_ALIGN = "naql pan align corpus/pairs corpus/src corpus/susp detections"
_EVALUATE = "naql pan evaluate corpus detections"


def register(subparsers: Any) -> None:
    parser = add_command(subparsers, "pan", "run and score detection on PAN corpora", _ALIGN, _EVALUATE)
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    align = add_command(actions, "align", "check each listed pair, and write one XML file for it", _ALIGN)
    add = align.add_argument
    add("pairs", type=Path, metavar="PAIRS", help="a file with a suspicious file and a source on each line")
    add("src", type=Path, metavar="SRC_DIR", help="the folder of sources")
    add("susp", type=Path, metavar="SUSP_DIR", help="the folder of suspicious documents")
    add("out", type=Path, metavar="OUT_DIR", help="where the detections go")
    add("--lexical", action="store_true", help="compare words only: needs no model, finds no translations")
    add("--min-words", type=int, default=PAN_MIN_WORDS, metavar="N", help="default: %(default)s")
    add("--method", choices=METHODS, default="naql", help="naql (the default), or a published method")
    add("--option", action="append", default=[], metavar="NAME=VALUE", help="a published method's choice")
    align.set_defaults(run=_align)

    summary = "score detections against a corpus's truth: plagdet, precision, recall and granularity"
    evaluate = add_command(actions, "evaluate", summary, _EVALUATE)
    evaluate.add_argument("truth", type=Path, metavar="TRUTH_DIR", help="XML, one per pair or per document")
    evaluate.add_argument("detections", type=Path, metavar="DETECTIONS_DIR", help="XML, in either layout")
    evaluate.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    evaluate.set_defaults(run=_evaluate)


def _align(arguments: Namespace) -> int:
    from naql.lab.pan.align import align
    from naql.methods.registry import notes, parse_options, resolve

    options = parse_options(arguments.option)
    settings = resolve(Settings(arguments.method, arguments.lexical, arguments.min_words, options))
    result = align(arguments.pairs, arguments.src, arguments.susp, arguments.out, settings)
    for line in (*notes(settings), *result.warnings):
        say(f"naql: {line}")
    unread = f", {result.unread_pairs:,} of them not checked" if result.unread_pairs else ""
    say(f"Wrote {result.passages:,} detections for {result.pairs:,} pairs{unread}, in {arguments.out}")
    return NOT_ALL_READ if result.warnings else FINISHED


def _evaluate(arguments: Namespace) -> int:
    from naql.lab.pan.evaluate import evaluate_folders
    from naql.lab.pan.scoreboard import as_data, as_text

    evaluation = evaluate_folders(arguments.truth, arguments.detections)
    print(json.dumps(as_data(evaluation), indent=2) if arguments.format == "json" else as_text(evaluation))
    return FINISHED
