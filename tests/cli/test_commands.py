import json
import os
import signal
import subprocess
import sys
from argparse import _SubParsersAction

import pytest
from store.prose import essay_copying, prose, shelf, write_files

from naql import Document
from naql.cli.main import build_parser, main
from naql.core.progress import track

BOOKS = shelf(3)
CHECK = "check essay.txt --against books --lexical"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path / "books", BOOKS)
    write_files(tmp_path, [essay_copying(BOOKS[1].text), Document("empty", "")])


@pytest.fixture
def run(capsys):
    def run(command):
        try:
            status = main(command.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def parsers(parser):
    yield parser
    for action in parser._actions:
        if isinstance(action, _SubParsersAction):
            for child in action.choices.values():
                yield from parsers(child)


def test_every_command_has_an_example_in_its_help():
    assert [each.prog for each in parsers(build_parser()) if "naql " not in (each.epilog or "")] == []


def test_help_imports_nothing_heavy():
    code = (
        "import sys, naql.cli.main as cli; cli.build_parser(); print({'numpy', 'sqlite3'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_json_goes_to_standard_output_and_nothing_else_is_said(run):
    status, out, err = run(f"{CHECK} --format json")
    assert (status, json.loads(out)["documents"][0]["sources"][0]["name"], err) == (0, "book1.txt", "")


@pytest.mark.parametrize(
    ("command", "status"),
    [
        (f"{CHECK} --fail-above 90", 0),
        (f"{CHECK} --fail-above 10%", 1),
        (f"{CHECK} --against empty.txt", 3),
        ("check essay.txt empty.txt --against books --lexical", 3),
        ("collude essay.txt books --lexical --fail-above 10", 1),
        ("library add lib books empty.txt --lexical", 3),
    ],
)
def test_the_exit_status_tells_a_script_what_happened(run, command, status):
    assert run(command)[0] == status


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("check essay.txt", "--against"),
        ("check missing.txt --against books", "missing.txt"),
        ("check essay.txt --against nowhere", "nowhere"),
        (f"{CHECK} --fail-above lots", "0 to 100"),
        (f"{CHECK} --min-words 0", "at least 1"),
        (f"{CHECK} --format html", "--out"),
        (f"{CHECK} --out essay.txt", "was kept"),
        (f"{CHECK} --cluster nonsense://", "no Dask scheduler"),
        ("library list lib", "no library there"),
        ("library add essay.txt books", "is a file"),
        ("library add lib missing.txt", "missing.txt"),
    ],
)
def test_a_wrong_call_gets_one_line_and_leaves_nothing_behind(run, tmp_path, command, cause):
    before = set(tmp_path.rglob("*"))
    status, _, err = run(command)
    assert (status, err.count("\n")) == (2, 1)
    assert cause in err
    assert set(tmp_path.rglob("*")) == before


def test_without_the_model_both_ways_out_are_named(tmp_path):
    offline = {"NAQL_CACHE": str(tmp_path / "cache"), "HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    offline["HF_HUB_CACHE"] = offline["HF_HOME"]
    command, options = (
        [sys.executable, "-m", "naql"],
        {"env": os.environ | offline, "capture_output": True, "text": True},
    )
    done = subprocess.run([*command, "check", "essay.txt", "--against", "books"], check=False, **options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "naql setup" in done.stderr
    assert "--lexical" in done.stderr
    assert "missing  meaning model" in subprocess.run([*command, "doctor"], check=True, **options).stdout


def test_a_library_is_kept_from_the_command_line(run):
    assert run("library add lib books --lexical --author Khan")[1].startswith("3 added")
    assert "book1.txt" in run("check essay.txt --against lib --lexical")[1]
    assert run("library remove lib book1.txt")[:2] == (0, "Erased 1 document.\n")
    assert [line.split("\t")[0] for line in run("library list lib")[1].splitlines()] == [
        "book0.txt",
        "book2.txt",
    ]
    assert json.loads(run("library list lib --format json")[1])[0]["author"] == "Khan"
    assert "2 documents" in run("library compact lib")[1]
    assert "sound" in run("library verify lib")[1]


def test_a_name_cannot_drive_the_terminal(run, tmp_path):
    (tmp_path / "odd.jsonl").write_text(json.dumps({"id": "a\x1b[2J\nb", "text": prose(1)}))
    run("library add lib odd.jsonl --lexical")
    out = run("library list lib")[1]
    assert ("\x1b" in out, out.count("\n")) == (False, 1)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_a_terminal(run, monkeypatch, is_terminal):
    monkeypatch.setattr("naql.cli.console._QUIET_SECONDS", 0)
    monkeypatch.setattr("naql.cli.doctor._doctor", lambda arguments: len(list(track("ab", "Working"))))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    assert ("Working" in run("doctor")[2]) == is_terminal


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_busy_workers_with_one_line():
    code = """
import signal, time, naql.api.checking, naql.cli.main
signal.signal(signal.SIGINT, signal.default_int_handler)
naql.api.checking.analyse = lambda document: (print("busy", flush=True), time.sleep(90))
naql.cli.main.main("check books --against essay.txt --lexical".split())
"""
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.read(4)
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"naql: stopped\n")
