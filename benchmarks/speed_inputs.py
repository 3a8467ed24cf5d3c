"""Inputs for speed.py. Each is cut from articles that no earlier one used, so that no cache helps."""

import json
import random
import re
import shutil
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple


class Job(NamedTuple):
    documents: Path
    sources: Path


class Inputs:
    def __init__(self, data: Path, scratch: Path) -> None:
        self.data = data
        self._scratch = scratch
        self._numbers = count()
        self._random = random.Random(0)
        self._sentences = self._read_sentences()

    def _read_sentences(self) -> Iterator[str]:
        with (self.data / "wikipedia.jsonl").open(encoding="utf-8") as articles:
            for line in articles:
                yield from re.findall(r"[A-Z][^.\n]{40,300}\.", json.loads(line)["text"])

    def path(self) -> Path:
        return self._scratch / str(next(self._numbers))

    def folder(self, texts: list[str]) -> Path:
        folder = self.path()
        folder.mkdir()
        for number, text in enumerate(texts):
            (folder / f"{folder.name}-{number}.txt").write_text(text, encoding="utf-8")
        return folder

    def paragraphs(self, words: int) -> list[str]:
        """Of about 100 words each."""
        return [" ".join(islice(self._sentences, 5)) for _ in range(words // 100)]

    def prose(self, words: int) -> str:
        return "\n\n".join(self.paragraphs(words))

    def essays(self, essays: int, sources: int, words: int = 1000, source_words: int = 2000) -> Job:
        """A fifth of each essay's paragraphs come from the sources, and half of those are reworded."""
        originals = [self.paragraphs(source_words) for _ in range(sources)]
        written = []
        for _ in range(essays):
            own = self.paragraphs(words)
            for turn, place in enumerate(range(1, len(own), 5)):
                taken = self._random.choice(self._random.choice(originals))
                own[place] = self._reworded(taken) if turn % 2 else taken
            written.append(own)
        return Job(*(self.folder(["\n\n".join(text) for text in side]) for side in (written, originals)))

    def _reworded(self, paragraph: str) -> str:
        words = [word for word in paragraph.split() if self._random.random() > 0.15]
        for place in range(0, len(words) - 1, 7):
            words[place : place + 2] = words[place + 1], words[place]
        return " ".join(words)

    def translations(self, number: int) -> Job:
        corpus = self.data / "translated" / "library"
        pairs = (corpus / "pairs").read_text(encoding="utf-8").splitlines()[number : 2 * number]
        return Job(
            self.copies([corpus / "susp" / pair.split()[0] for pair in pairs]),
            self.copies([corpus / "src" / pair.split()[1] for pair in pairs]),
        )

    def copies(self, files: list[Path]) -> Path:
        folder = self.path()
        folder.mkdir()
        for number, file in enumerate(files):
            shutil.copyfile(file, folder / f"{number}-{file.name}")
        return folder

    def records(self, texts: list[str]) -> Path:
        folder = self.folder([])
        lines = (json.dumps({"id": f"record {number}", "text": text}) for number, text in enumerate(texts))
        (folder / "records.jsonl").write_text("\n".join(lines), encoding="utf-8")
        return folder

    def hostile(self, tenths: int) -> Iterator[tuple[str, Job]]:
        """Inputs that hurt aligners. Their names give their size at ten tenths."""

        def against_itself(text: str) -> Job:
            return Job(self.folder([text]), self.folder([text]))

        yield "one word 100,000 times", against_itself("tunnel " * 10_000 * tenths)
        rows = (" ".join(str(self._random.randrange(100)) for _ in range(10)) for _ in range(1000 * tenths))
        yield "a table of 100,000 numbers", against_itself("\n".join(rows))
        yield "two identical books of 200,000 words", against_itself(self.prose(20_000 * tenths))
        line = " ".join(self.paragraphs(90_000 * tenths))[: 500_000 * tenths]
        yield "a single line of 5 MB", Job(self.folder([line]), self.folder([line[1000:9000]]))
        common = " ".join(islice(self._sentences, 2))
        sources = [f"{next(self._sentences)} {common}" for _ in range(1000 * tenths)]
        yield (
            "a sentence in 10,000 sources",
            Job(self.folder([f"{self.prose(500)} {common}"]), self.records(sources)),
        )
