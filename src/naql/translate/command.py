"""Translating through a program that reads lines and writes lines, such as Apertium."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence

from naql.core.errors import InputError
from naql.translate.translator import Translator


class CommandTranslator(Translator):
    """`{source}` and `{target}` in the command stand for the two language codes. No shell is involved."""

    def __init__(self, command: str) -> None:
        self.name = f"the command '{command}'"
        try:
            self._arguments = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise InputError(f"cannot read {self.name}: {error}") from error
        if not shutil.which(self._arguments[0]):
            raise InputError(f"the translator '{self._arguments[0]}' is not installed, or not on the PATH")

    def translate_sentences(self, sentences: Sequence[str], source: str, target: str) -> list[str]:
        if not sentences:
            return []
        # Apertium reads a lone line end as a space, and would move words from one sentence to the next.
        given = "\n\n".join(" ".join(sentence.split()) for sentence in sentences) + "\n"
        lines = self._run(given, source, target).removesuffix("\n").split("\n")
        if len(lines) != len(sentences):
            lines = lines[::2]
        if len(lines) != len(sentences):
            raise InputError(f"{self.name} must write one line for each line that it reads")
        return [" ".join(line.split()) for line in lines]

    def _run(self, given: str, source: str, target: str) -> str:
        arguments = [part.replace("{source}", source).replace("{target}", target) for part in self._arguments]
        try:
            result = subprocess.run(
                arguments, input=given, capture_output=True, encoding="utf-8", errors="replace", check=False
            )
        except OSError as error:
            raise InputError(f"cannot run {self.name}: {error.strerror}") from error
        if result.returncode:
            cause = " ".join((result.stderr or result.stdout).split())[:200]
            raise InputError(f"{self.name} failed with status {result.returncode}: {cause}")
        return result.stdout
