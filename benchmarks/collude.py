"""`naql collude` on classes of 2,000-word essays with planted sharing, as a Markdown table.

    NAQL_DATA=FOLDER python benchmarks/collude.py [ESSAYS...]      (1000 and 4000 by default)

Each essay is a different stretch of Wikipedia, after an assignment text that all of them have. One
in twenty shares a paragraph with the next: copied, reworded, or translated from one of six languages.
Articles share some real passages too, which is where the other pairs come from.
"""

import json
import os
import random
import re
import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from speed_meters import by_command

from naql.api.warming import compile_kernels
from naql.lab.table import Table

DATA = Path(os.environ.get("NAQL_DATA") or sys.exit("Set NAQL_DATA to the folder that holds wikipedia.jsonl"))
WORDS, LINES_SHARED = 2000, 4
KINDS = ("copied", "reworded", "translated")


def news(language):
    return (DATA / "builder" / "parallel" / f"{language}.txt").read_text("utf-8").splitlines()


def essays(count):
    """Long articles give more than one, since there are too few."""
    with (DATA / "wikipedia.jsonl").open(encoding="utf-8") as lines:
        articles = (re.findall(r"\S+\s*", json.loads(line)["text"]) for line in lines)
        pieces = [
            ["".join(words[at : at + WORDS]) for at in range(0, len(words) - WORDS, WORDS)]
            for words in articles
        ]
    return list(islice((each[turn] for turn in range(3) for each in pieces if len(each) > turn), count))


def planted_class(count):
    texts, english, chance, pairs = essays(count), news("en"), random.Random(0), {kind: [] for kind in KINDS}
    translations = cycle([news(code) for code in ("ur", "hi", "bn", "fa", "de", "es")])
    for turn, (first, kind) in enumerate(zip(range(0, count - 1, 20), cycle(KINDS), strict=False)):
        lines = slice(9 * turn, 9 * turn + LINES_SHARED)
        ours = " ".join(english[lines])
        theirs = " ".join(next(translations)[lines]) if kind == "translated" else ours
        if kind == "reworded":
            theirs = " ".join(word for word in ours.split() if chance.random() > 0.25)
        texts[first] += f"\n\n{ours}"
        texts[first + 1] += f"\n\n{theirs}"
        pairs[kind].append({str(first), str(first + 1)})
    template = " ".join(english[-4:])
    return [f"{template}\n\n{text}" for text in texts], template, pairs


def measure(count, scratch):
    texts, template, pairs = planted_class(count)
    lines, given, out = scratch / "class.jsonl", scratch / "assignment.txt", scratch / "report.json"
    lines.write_text(
        "\n".join(json.dumps({"id": str(n), "text": text}) for n, text in enumerate(texts)), "utf-8"
    )
    given.write_text(template, "utf-8")
    for flags in ([], ["--lexical"]):
        cost = by_command("collude", lines, "--template", given, "--format=json", "--out", out, *flags)
        if cost.failure:
            sys.exit(cost.failure)
        report = json.loads(out.read_text("utf-8"))
        links = {
            frozenset((each["name"], passage["source"]))
            for each in report["documents"]
            for passage in each["passages"]
            if passage["attribution"] != "template"
        }
        found = [f"{sum(pair in links for pair in pairs[kind])} of {len(pairs[kind])}" for kind in KINDS]
        others = len(links - {frozenset(pair) for kind in KINDS for pair in pairs[kind]})
        yield [
            len(texts),
            " ".join(flags) or "default",
            cost.seconds,
            cost.cpu_seconds,
            cost.megabytes,
            *found,
            others,
        ]


if __name__ == "__main__":
    compile_kernels()
    with TemporaryDirectory() as scratch:
        rows = [row for count in sys.argv[1:] or (1000, 4000) for row in measure(int(count), Path(scratch))]
    header = ["essays", "mode", "s", "CPU s", "MB", *KINDS, "other pairs"]
    print(Table("Collusion", header, rows, decimals=1).as_text())
