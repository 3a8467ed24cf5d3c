"""`naql siamese`: train, search, evaluate and predict."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from naql.cli.console import FINISHED, add_command, printable, say
from naql.core.errors import InputError
from naql.lab.siamese.design import MODELS, NETWORKS, OPTIMISERS, Design

if TYPE_CHECKING:
    from naql.lab.siamese.judge import Judge
    from naql.lab.siamese.pairs import Row

_TRAIN = "naql siamese train train.tsv --out hindi.model"
_GRID: dict[str, list[Any]] = {
    "optimiser": ["adam", "rmsprop", "sgd"],
    "units": [32, 64, 128],
    "filters": [48, 96, 192],
}


def register(subparsers: Any) -> None:
    summary = "Siamese networks that judge whether sentences in two languages say the same"
    actions = add_command(subparsers, "siamese", summary, _TRAIN).add_subparsers(
        metavar="ACTION", required=True
    )

    train = add_command(actions, "train", "Train a model on labelled pairs of sentences", _TRAIN)
    train.add_argument("--out", required=True, metavar="MODEL", help="the file to write")
    _add_training(train, MODELS, is_grid=False)
    train.set_defaults(run=_train)

    example = "naql siamese search train.tsv --out search --optimiser adam sgd --units 32 64"
    search = add_command(actions, "search", "Train every combination in a grid, and plot the scores", example)
    search.add_argument("--out", type=Path, default="search", metavar="DIR", help="a new folder (search)")
    _add_training(search, NETWORKS, is_grid=True)
    search.set_defaults(run=_search)

    example = "naql siamese evaluate hindi.model test.tsv --format json"
    evaluate = add_command(actions, "evaluate", "Give a model's weighted precision, recall and F1", example)
    evaluate.add_argument("file", metavar="MODEL")
    _add_pairs(evaluate)
    evaluate.set_defaults(run=_evaluate)

    example = 'naql siamese predict hindi.model "The well is dry." "कुआँ सूखा है।"'
    predict = add_command(actions, "predict", "Judge one pair of sentences", example)
    predict.add_argument("file", metavar="MODEL")
    predict.add_argument("sentences", nargs=2, metavar="SENTENCE")
    predict.set_defaults(run=_predict)

    for action in (evaluate, predict):
        action.add_argument("--format", choices=("text", "json"), default="text")
    for action in (train, search, evaluate, predict):
        action.add_argument("--device", default="cpu", help="as PyTorch names it, such as cuda (cpu)")


def _add_pairs(parser: ArgumentParser) -> None:
    layout = "lines of label (1 or 0), two sentences and, if you have them, their two translations"
    parser.add_argument("pairs", metavar="TSV", help=layout)
    parser.add_argument(
        "--translator", metavar="SPEC", help="make the translations with this, e.g. model:NAME"
    )
    parser.add_argument("--to", metavar="LANGUAGE", help="the language that --translator writes, e.g. hi")


def _add_training(parser: ArgumentParser, models: tuple[str, ...], is_grid: bool) -> None:
    _add_pairs(parser)
    spellings = {model.lower(): model for model in models}
    parser.add_argument(
        "--model",
        type=lambda name: spellings.get(name.lower(), name),
        choices=models,
        default=Design.model,
        metavar="NAME",
        help=f"{', '.join(models)} (%(default)s)",
    )
    for name, kind, meaning in (
        ("optimiser", str, ", ".join(OPTIMISERS)),
        ("units", int, "of the LSTM, in each direction"),
        ("filters", int, "of each convolution"),
        ("epochs", int, "at most"),
        ("patience", int, "stop after this many epochs without a gain on validation"),
        ("seed", int, "for the split, the first weights and the order"),
    ):
        is_varied = is_grid and name in _GRID
        parser.add_argument(
            f"--{name}",
            type=kind,
            nargs="+" if is_varied else None,
            default=_GRID[name] if is_varied else getattr(Design, name),
            help=f"{meaning} (%(default)s)",
        )


def _train(arguments: Namespace) -> int:
    from naql.lab.siamese.judge import train
    from naql.lab.siamese.saving import destination, save_judge

    design = _design(arguments, *_GRID)
    destination(arguments.out)
    rows, translator = _rows(arguments)
    judge = train(rows, design, arguments.device, translator)
    _show_saved(judge, save_judge(judge, arguments.out))
    return FINISHED


def _search(arguments: Namespace) -> int:
    from naql.lab.siamese.saving import save_judge
    from naql.lab.siamese.search import search

    out: Path = arguments.out
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} already exists: give --out a new or empty folder")
    rows, translator = _rows(arguments)
    out.mkdir(parents=True, exist_ok=True)
    grid = {name: getattr(arguments, name) for name in _GRID}
    result = search(rows, grid, _design(arguments), arguments.device, translator)
    table = result.as_table().as_text()
    print(table, end="\n\n")
    (out / "search.md").write_text(table + "\n", encoding="utf-8")
    _show_saved(result.trials[0], save_judge(result.trials[0], out))
    result.plot(out / "search.png")
    print(printable(f"The plot is {out / 'search.png'}"))
    return FINISHED


def _evaluate(arguments: Namespace) -> int:
    from naql.lab.siamese.saving import load_judge

    judge = load_judge(arguments.file)
    rows, translator = _rows(arguments)
    scores = judge.evaluate(rows, arguments.device)
    if arguments.format == "json":
        print(
            json.dumps({"model": judge.design.model, "translator": translator, **scores._asdict()}, indent=2)
        )
    else:
        print(
            f"{judge.design.model} on {scores.pairs:,} pairs: "
            f"weighted precision {scores.weighted_precision:.3f}, "
            f"recall {scores.weighted_recall:.3f}, F1 {scores.weighted_f1:.3f}"
        )
    return FINISHED


def _predict(arguments: Namespace) -> int:
    from naql.lab.siamese.saving import load_judge

    first, second = arguments.sentences
    verdict = load_judge(arguments.file).predict(first, second, arguments.device)
    if arguments.format == "json":
        print(json.dumps(verdict._asdict(), indent=2))
    else:
        answer = "paraphrase" if verdict.is_paraphrase else "not a paraphrase"
        print(f"{answer} (probability {verdict.probability:.2f}, threshold {verdict.threshold:.2f})")
    return FINISHED


def _design(arguments: Namespace, *more: str) -> Design:
    return Design(
        **{name: getattr(arguments, name) for name in ("model", "epochs", "patience", "seed", *more)}
    )


def _rows(arguments: Namespace) -> tuple[list[Row], str | None]:
    """The pairs, and the name of the translator if one was used."""
    from naql.lab.siamese.pairs import read_rows, translate_rows
    from naql.translate import make_translator

    if bool(arguments.translator) != bool(arguments.to):
        raise InputError("--translator and --to go together: say what translates, and into which language")
    rows = read_rows(arguments.pairs)
    if not arguments.translator:
        return rows, None
    translator = make_translator(arguments.translator)
    say(f"The sentences in '{arguments.to}' come from {translator.name}.")
    return translate_rows(rows, translator, arguments.to), translator.name


def _show_saved(judge: Judge, path: Path) -> None:
    scores = judge.validation
    print(f"{judge.design.model}: weighted F1 {scores.weighted_f1:.3f} on {scores.pairs:,} validation pairs")
    print(printable(f"The model is {path}"))
