"""Translating a text sentence by sentence, with offsets into the original kept."""

from naql.translate.spec import make_translator
from naql.translate.translator import Translation, Translator

__all__ = ["Translation", "Translator", "make_translator"]
