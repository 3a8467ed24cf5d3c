"""`naql pan align` and `naql pan evaluate`."""

import json
from argparse import Namespace, RawDescriptionHelpFormatter
from pathlib import Path
from typing import Any


def register(subparsers: Any) -> None:
    summary = "run and score detection on PAN corpora"
    actions = subparsers.add_parser(
        "pan",
        help=summary,
        description=summary,
        epilog="example: naql pan evaluate corpus detections",
    ).add_subparsers(dest="action", metavar="ACTION", required=True)

    summary = "score detections against a corpus's truth: plagdet, precision, recall and granularity"
    evaluate = actions.add_parser(
        "evaluate",
        help=summary,
        description=summary,
        epilog="example:\n  naql pan evaluate corpus detections",
        formatter_class=RawDescriptionHelpFormatter,
    )
    evaluate.add_argument("truth", type=Path, metavar="TRUTH_DIR", help="XML, one per pair or per document")
    evaluate.add_argument("detections", type=Path, metavar="DETECTIONS_DIR", help="XML, in either layout")
    evaluate.add_argument("--format", choices=("text", "json"), default="text")
    evaluate.set_defaults(run=_evaluate)


def _evaluate(arguments: Namespace) -> int:
    from naql.lab.pan.evaluate import evaluate_folders
    from naql.lab.pan.scoreboard import as_data, as_text

    evaluation = evaluate_folders(arguments.truth, arguments.detections)
    print(json.dumps(as_data(evaluation), indent=2) if arguments.format == "json" else as_text(evaluation))
    return 0
