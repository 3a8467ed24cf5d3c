"""Making a Translator from a short string, as commands and settings files give it."""

from pathlib import Path

from naql.core.errors import InputError
from naql.translate.translator import Translator

SPECS = "gloss, aligned:FOLDER, aligned:FILE,FILE, model:NAME_OR_FOLDER or command:COMMAND"


def make_translator(spec: str) -> Translator:
    """`spec` is one of SPECS."""
    kind, _, argument = spec.partition(":")
    if spec == "gloss":
        from naql.translate.gloss import GlossTranslator

        return GlossTranslator()
    if kind == "aligned" and argument:
        from naql.translate.aligned import AlignedTranslator

        return AlignedTranslator(_aligned_files(argument))
    if kind == "model" and argument:
        from naql.translate.model import ModelTranslator

        return ModelTranslator(argument)
    if kind == "command" and argument.strip():
        from naql.translate.command import CommandTranslator

        return CommandTranslator(argument)
    raise InputError(f"unknown translator '{spec}': give {SPECS}")


def _aligned_files(argument: str) -> list[Path]:
    folder = Path(argument).expanduser()
    if folder.is_dir():
        return sorted(folder.glob("*.txt"))
    return [Path(name.strip()).expanduser() for name in argument.split(",")]
