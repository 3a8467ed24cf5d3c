"""Translating with a sequence-to-sequence model: OPUS-MT, NLLB, M2M100 or T5."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from langcodes import Language

from naql.core.errors import InputError, import_extra
from naql.core.progress import track
from naql.translate.translator import Translator

BATCH_SIZE = 16
_NLLB_CODE = re.compile(r"[a-z]{3}_[A-Z][a-z]{3}")


class ModelTranslator(Translator):
    """The model is fetched by name at first need, or read from a folder. It runs on this machine."""

    def __init__(self, name: str) -> None:
        import_extra("torch", "translate")
        transformers = import_extra("transformers", "translate")
        transformers.logging.disable_progress_bar()
        self.name = f"the model {name}"
        place = Path(name).expanduser() if Path(name).expanduser().is_dir() else name
        try:
            self._model = transformers.AutoModelForSeq2SeqLM.from_pretrained(place)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(place)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot load {self.name}: {str(error).splitlines()[0]}") from error

    def translate_sentences(self, sentences: Sequence[str], source: str, target: str) -> list[str]:
        prefix, steering = self._direction(source, target)
        order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
        batches = [order[start : start + BATCH_SIZE] for start in range(0, len(order), BATCH_SIZE)]
        translated: dict[int, str] = {}
        for batch in track(batches, "Translating"):
            lines = self._generate([prefix + sentences[index] for index in batch], steering)
            translated.update(zip(batch, lines, strict=True))
        return [translated[index] for index in range(len(sentences))]

    def _generate(self, lines: list[str], steering: dict[str, Any]) -> list[str]:
        tokens = self._tokenizer(lines, return_tensors="pt", padding=True)
        length = tokens["input_ids"].shape[1]
        limit = getattr(self._model.config, "max_position_embeddings", 3 * length + 16)
        if length > limit:
            raise InputError(f"a sentence is too long for {self.name}: {lines[-1][:80]}")
        output = self._model.generate(
            **tokens, **steering, max_length=min(limit, 3 * length + 16), num_beams=1, do_sample=False
        )
        return self._tokenizer.batch_decode(output, skip_special_tokens=True)

    def _direction(self, source: str, target: str) -> tuple[str, dict[str, Any]]:
        """Each family is told the languages in its own way: by a prefix, by a first token, or not at all."""
        tokenizer = self._tokenizer
        if hasattr(tokenizer, "src_lang"):
            codes = self._language_codes()
            if source in codes and target in codes:
                tokenizer.src_lang = codes[source]
                token_id = getattr(tokenizer, "get_lang_id", tokenizer.convert_tokens_to_ids)
                return "", {"forced_bos_token_id": token_id(codes[target])}
        elif hasattr(tokenizer, "source_lang"):
            if _covers(tokenizer.source_lang, source) and _covers(tokenizer.target_lang, target):
                tag = f">>{Language.get(target).to_alpha3()}<<"
                return (f"{tag} " if tag in tokenizer.supported_language_codes else ""), {}
        else:
            tasks = getattr(self._model.config, "task_specific_params", None) or {}
            if task := tasks.get(f"translation_{source}_to_{target}"):
                return task["prefix"], {}
        raise InputError(f"{self.name} does not translate from '{source}' to '{target}'")

    def _language_codes(self) -> dict[str, str]:
        """The model's own code for each of naql's."""
        codes = list(getattr(self._tokenizer, "lang_code_to_id", ()))
        codes += filter(_NLLB_CODE.fullmatch, self._tokenizer.get_added_vocab())
        tags = {code: Language.get(code).prefer_macrolanguage() for code in codes}
        # Persian is both pes_Arab and, in Afghanistan, prs_Arab: the plain variety comes last, and wins.
        plain = [code for code, tag in tags.items() if str(tag.simplify_script()) == tag.language]
        return {str(tags[code].language): code for code in [*codes, *plain]}


def _covers(declared: str | None, language: str) -> bool:
    """Whether an OPUS-MT model's language is `language`, or a group (such as "mul") that may hold it."""
    if not declared or not re.fullmatch("[a-z]{2,3}", declared):
        return True
    code = str(Language.get(declared).language)
    return code == language or len(code) > 2
