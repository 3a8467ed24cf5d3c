"""LaBSE's WordPiece tokens.

The `tokenizers` library takes most of a second to load half a million tokens, at the start of every check.
So it only cleans the text and parts it at punctuation, and the tokens come from a plain list.
"""

import json
from pathlib import Path

from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

UNKNOWN_TOKEN = 100
_LIST = "tokens.txt"
_LONGEST_WORD = 100


def write_tokens(tokenizer_json: Path, folder: Path) -> None:
    numbers = json.loads(tokenizer_json.read_bytes())["model"]["vocab"]
    (folder / _LIST).write_bytes("\n".join(sorted(numbers, key=numbers.get)).encode())


class Tokenizer:
    def __init__(self, folder: Path) -> None:
        tokens = (folder / _LIST).read_bytes().decode().split("\n")
        self._numbers = dict(zip(tokens, range(len(tokens)), strict=True))
        self._clean = BertNormalizer(lowercase=False).normalize_str
        self._part = BertPreTokenizer().pre_tokenize_str

    def tokens(self, text: str) -> list[int]:
        return [token for token, _ in self.pieces(text)]

    def pieces(self, text: str) -> list[tuple[int, int]]:
        """Each token, with its number of letters."""
        if text.isascii() and text.isalnum():
            return self._of_word(text)
        return [piece for word, _ in self._part(self._clean(text)) for piece in self._of_word(word)]

    def _of_word(self, word: str) -> list[tuple[int, int]]:
        """The longest token first. A word that cannot be spelt to its end is unknown as a whole."""
        pieces, rest, mark = [], word, ""
        while 0 < len(rest) <= _LONGEST_WORD:
            for length in range(len(rest), 0, -1):
                if (token := self._numbers.get(mark + rest[:length])) is not None:
                    break
            else:
                break
            pieces.append((token, length))
            rest, mark = rest[length:], "##"
        return [(UNKNOWN_TOKEN, len(word))] if rest else pieces
