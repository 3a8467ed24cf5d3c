"""Times each feature through each interface, at the usual size and at ten times that.

    NAQL_DATA=... python benchmarks/speed.py [SECTION...]

A command is timed whole. Python and the web app are timed warm, so their memory includes the model.
`pan` times PyPI's text-matcher too, where it is installed. Run it on an idle machine, after `naql setup`.
"""

import argparse
import contextlib
import io
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from speed_inputs import Inputs, Job
from speed_meters import MEMORY_CAP_MB, Cost, Web, by_command, in_python, warm_server

import naql
from naql.core.report import FORMATS
from naql.core.settings import METHODS, PAN_MIN_WORDS, Settings
from naql.lab.corpus.analyse import analyse_corpus
from naql.lab.corpus.build import build_corpus
from naql.lab.pan.align import align
from naql.lab.pan.evaluate import evaluate_folders
from naql.lab.table import Table

PEER_SAMPLE = 25


class Feature(NamedTuple):
    """Its name gives its usual size."""

    name: str
    command: list[object]
    python: Callable[[], object] | None = None
    web: Callable[[Web], object] | None = None


def checking(name: str, job: Job, verb: str = "check", **options: object) -> Feature:
    flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in options.items()]

    def on_the_web(web: Web) -> None:
        web.run("checks", options | {"collude": verb == "collude"}, **job._asdict())
        web.ask(f"checks/{web.last_job}/report")

    command = [verb, job.documents, "--against", job.sources, "--format=json", *flags]
    return Feature(name, command, lambda: getattr(naql, verb)(*job, **options).to_json(), on_the_web)


def files(inputs: Inputs, scale: int) -> Iterator[Feature]:
    folder = inputs.data / "documents"
    source = inputs.copies([folder / "en.txt"])
    for name in ("en.txt", "en.docx", "en.odt", "en.epub", "en.html", "en-chromium.pdf"):
        documents = inputs.copies([folder / name] * 5 * scale)
        yield checking(f"5 {Path(name).suffix} files", Job(documents, source), lexical=True)
    records = inputs.records([inputs.prose(300) for _ in range(5 * scale)])
    yield checking("5 records of JSON Lines", Job(records, source), lexical=True)
    archive = inputs.folder([])
    shutil.make_archive(str(archive / "class"), "zip", inputs.copies([folder / "en.docx"] * 5 * scale))
    yield checking("a zip of 5 files", Job(archive, source), lexical=True)
    if shutil.which("tesseract"):
        yield checking("1 scan", Job(inputs.copies([folder / "en-scan.pdf"] * scale), source), lexical=True)


def checks(inputs: Inputs, scale: int) -> Iterator[Feature]:
    for verb in ("check", "collude"):
        yield checking(f"{verb} --lexical, 3 essays", inputs.essays(3 * scale, 3 * scale), verb, lexical=True)
        yield checking(f"{verb}, 3 essays", inputs.essays(3 * scale, 3 * scale), verb)
    yield checking("check, 3 translations", inputs.translations(3 * scale))


def methods(inputs: Inputs, scale: int) -> Iterator[Feature]:
    for method in METHODS[1:]:
        yield checking(f"{method}, 3 essays", inputs.essays(3 * scale, 3 * scale), method=method)


def library(inputs: Inputs, scale: int) -> Iterator[Feature]:
    essay, sources = inputs.essays(1, 50 * scale)
    path, own = inputs.path(), naql.Library(inputs.path())
    name = min(file.name for file in sources.iterdir())
    yield Feature(
        "add 50 sources",
        ["library", "add", path, sources],
        partial(own.add, sources),
        lambda web: web.run("library", {}, files=sources),
    )
    yield Feature(
        "check an essay against them",
        ["check", essay, "--against", path],
        partial(naql.check, essay, own),
        lambda web: web.run("checks", {}, documents=essay),
    )
    yield Feature("list", ["library", "list", path], own.list, lambda web: web.ask("library", limit=1000))
    yield Feature(
        "search",
        ["library", "list", path, "--search=river"],
        partial(own.list, "river"),
        lambda web: web.ask("library", search="river", limit=1000),
    )
    yield Feature(
        "remove one",
        ["library", "remove", path, name],
        partial(own.remove, name),
        lambda web: web.ask("library/document", "DELETE", name=name),
    )
    yield Feature("verify", ["library", "verify", path], own.verify)
    yield Feature("compact", ["library", "compact", path], own.compact)


def reports(inputs: Inputs, scale: int) -> Iterator[Feature]:
    """A command checks and writes. Python and the web app only write."""
    job = inputs.essays(1, 5 * scale, words=10_000 * scale)
    report = naql.check(*job, lexical=True)
    yield checking("check --lexical, 10,000 words", job, lexical=True)
    for format in FORMATS:
        yield Feature(
            f"as {format}",
            [
                "check",
                job.documents,
                "--against",
                job.sources,
                "--lexical",
                "--format",
                format,
                "--out",
                inputs.path(),
            ],
            partial(report.write, format, inputs.path()),
            lambda web, format=format: web.ask(f"checks/{web.last_job}/download", format=format),
        )


def corpora(inputs: Inputs, scale: int) -> Iterator[Feature]:
    documents = inputs.folder([inputs.prose(1000) for _ in range(20 * scale)])
    built, found = inputs.path(), inputs.path()
    yield Feature(
        "corpus build, 20 documents",
        ["corpus", "build", documents, "--out", built],
        partial(build_corpus, documents, inputs.path()),
        lambda web: web.run("corpus/corpora", {}, documents=documents),
    )
    yield Feature(
        "corpus analyse (with plots on the web)",
        ["corpus", "analyse", built],
        partial(analyse_corpus, built),
        lambda web: web.run("corpus/analyses", {"corpus": web.last_job}),
    )
    places = [built / part for part in ("pairs", "src", "susp")]
    yield Feature(
        "pan align --lexical",
        ["pan", "align", *places, found, "--lexical"],
        partial(align, *places, inputs.path(), Settings(lexical=True, min_words=PAN_MIN_WORDS)),
    )
    yield Feature("pan evaluate", ["pan", "evaluate", built, found], partial(evaluate_folders, built, found))


def hostile(inputs: Inputs, scale: int) -> Iterator[Feature]:
    """Here the name gives the larger size."""
    for name, job in inputs.hostile(scale):
        yield Feature(f"{name}, --lexical", checking(name, job, lexical=True).command)
        yield Feature(name, checking(name, job).command)


def scaling(section: Callable[[Inputs, int], Iterator[Feature]], inputs: Inputs, web: Web) -> Table:
    costs: dict[tuple[str, str], list[Cost]] = {}
    for scale in (1, 10):
        for name, command, python, on_the_web in section(inputs, scale):
            costs.setdefault((name, "command"), []).append(by_command(*command))
            if python:
                costs.setdefault((name, "Python"), []).append(in_python(python))
            if on_the_web:
                costs.setdefault((name, "web"), []).append(web.measure(on_the_web))
    rows = [
        [
            *key,
            *(usual.seconds, larger.seconds, larger.seconds / usual.seconds),
            *(usual.cpu_seconds, larger.cpu_seconds),
            *(usual.megabytes, larger.megabytes, usual.failure or larger.failure),
        ]
        for key, (usual, larger) in costs.items()
    ]
    header = ("feature", "through", "s", "at 10×", "ratio", "CPU s", "at 10×", "MB", "at 10×", "failure")
    return Table(f"{section.__name__} (ratio at most 12; cap {MEMORY_CAP_MB:,} MB)", header, rows)


def peer_cpu_seconds(corpus: Path) -> float | None:
    """Scaled up from a sample of the pairs. It keeps stop words, since their list is a separate download."""
    if not find_spec("text_matcher"):
        return None
    from text_matcher.matcher import Matcher, Text

    pairs = [line.split() for line in (corpus / "pairs").read_text(encoding="utf-8").splitlines()]
    start = time.process_time()
    for pair in pairs[::PEER_SAMPLE]:
        paths = (corpus / "susp" / pair[0], corpus / "src" / pair[1])
        texts = [path.read_text(encoding="utf-8", errors="replace") for path in paths]
        # It prints its findings, and raises on a text without words.
        with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(IndexError):
            Matcher(*(Text(text, "", removeStopwords=False) for text in texts)).match()
    return (time.process_time() - start) * len(pairs) / len(pairs[::PEER_SAMPLE])


def opening_seconds(page: Path) -> float:
    """Until Chromium has run the page's script and drawn it."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        tab.goto(page.as_uri())
        tab.evaluate("new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))")
        return time.perf_counter() - start


def sound(cost: Cost) -> Cost:
    if cost.failure:
        raise SystemExit(cost.failure)
    return cost


def targets(inputs: Inputs, web: Web) -> Table:
    def best(*command: object) -> float:
        return min(sound(by_command(*command)).seconds for _ in range(3))

    room = inputs.data / "classroom"
    classroom = [room / "essays", "--against", room / "sources", "--template", room / "template.txt"]
    # Both processes meet the same words first, since a word costs most the first time.
    warm_up, ten_essays = (checking("", inputs.essays(10, 10)) for _ in range(2))
    warm_up.python()
    warm_up.web(web)
    on_the_web = web.measure(ten_essays.web).seconds / in_python(ten_essays.python).seconds
    thesis = naql.check(*inputs.essays(1, 50, words=100_000), lexical=True)
    whole_class = sound(by_command("check", *classroom, "--format=html", "--out", inputs.path()))
    rows = [
        ["naql --help, s", 0.2, best("--help")],
        [
            "check --lexical, one essay and one source, s",
            1.0,
            best(*checking("", inputs.essays(1, 1), lexical=True).command),
        ],
        ["the classroom job with HTML reports and any OCR, s", 20.0, whole_class.seconds],
        [
            "opening the report on 100,000 words, s",
            2.0,
            opening_seconds(thesis.write("html", inputs.path())[0]),
        ],
        [
            "ten essays on the web, over the same in Python",
            1.1,
            on_the_web,
        ],
    ]
    return Table("targets", ("measure", "at most", "measured"), rows)


def pan(inputs: Inputs, _: Web) -> Table:
    corpus = inputs.data / "pan13-train"
    command = ["pan", "align", *(corpus / part for part in ("pairs", "src", "susp"))]
    peer = peer_cpu_seconds(corpus)
    rows = [[f"text-matcher, from every {PEER_SAMPLE}th pair", peer, None, None, None]]
    for flags, target in ((["--lexical"], 25.0), ([], 3.5)):
        cost = sound(by_command(*command, inputs.path(), *flags))
        ratio = peer and peer / cost.cpu_seconds
        rows.append([" ".join(["naql pan align", *flags]), cost.cpu_seconds, cost.megabytes, ratio, target])
    return Table("pan13-train", ("aligner", "CPU s", "MB", "times less than text-matcher", "target"), rows, 1)


SECTIONS = {"targets": targets, "pan": pan} | {
    section.__name__: partial(scaling, section)
    for section in (files, checks, methods, library, reports, corpora, hostile)
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)"
    )
    chosen = parser.parse_args().sections or list(SECTIONS)
    if set(chosen) - set(SECTIONS) or "NAQL_DATA" not in os.environ:
        parser.error(f"set NAQL_DATA, and choose from {', '.join(SECTIONS)}")
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(Path(os.environ["NAQL_DATA"]), Path(scratch))
        with warm_server(inputs.path()) as web:
            for name in chosen:
                print(SECTIONS[name](inputs, web).as_text(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
