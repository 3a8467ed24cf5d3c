"""The part that each character plays in splitting a text."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from naql.text.folding import is_invisible
from naql.text.scripts import SCRIPTS_WITHOUT_SPACES, script_of

Roles = NDArray[np.uint8]

# Ordered, so that one comparison finds a group: white space, punctuation, then what words are made of.
(
    UNSEEN, SPACE, NEWLINE,
    OTHER, HYPHEN, APOSTROPHE, COMMA, PERIOD, STOP,
    INVISIBLE, MARK, DIGIT, LETTER, SOLO,
) = range(14)  # fmt: skip
"""A STOP always ends a sentence and a PERIOD may. A SOLO is a word by itself, as in Chinese."""

_PUNCTUATION = {
    character: role
    for characters, role in {
        "\n\r\f\v\x85\u2028\u2029": NEWLINE,
        "-‐": HYPHEN,
        "'’ʼ‘`´": APOSTROPHE,
        ",٬٫": COMMA,
        ".!?…": PERIOD,
        "۔؟।॥৷。！？።။។։": STOP,
    }.items()
    for character in characters
}
_ROLES = np.zeros(0x110000, np.uint8)


def _role(character: str) -> int:
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    if is_invisible(character):
        return INVISIBLE
    if character.isspace():
        return SPACE
    category = unicodedata.category(character)
    if category[0] == "M" or character == "\u0640":
        return MARK
    if category == "Nd":
        return DIGIT
    if category[0] == "L":
        return SOLO if script_of(character) in SCRIPTS_WITHOUT_SPACES else LETTER
    return OTHER


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def roles_of(text: str) -> Roles:
    codes = code_points(text)
    roles = _ROLES.take(codes)
    if not roles.all():
        for code in np.unique(codes[roles == UNSEEN]).tolist():
            _ROLES[code] = _role(chr(code))
        roles = _ROLES.take(codes)
    if "\r\n" in text:
        roles[:-1][(codes[:-1] == ord("\r")) & (codes[1:] == ord("\n"))] = SPACE
    if len(codes) > 2 and codes.max() >= 0x600:
        _mark_improvised_stops(codes, roles)
    return roles


def _mark_improvised_stops(codes: NDArray[np.uint32], roles: Roles) -> None:
    """Keyboards without the sign make people type a hyphen for the Urdu stop, and | or I for the danda."""
    at = np.flatnonzero((codes == ord("-")) | (codes == ord("|")) | (codes == ord("I")) | (codes == ord("l")))
    at = at[at >= 2]
    is_last = at == len(codes) - 1
    following = roles[np.minimum(at + 1, len(codes) - 1)]
    previous = np.where(roles[at - 1] == SPACE, codes[at - 2], codes[at - 1])
    after_arabic = (codes[at - 1] >= 0x600) & (codes[at - 1] < 0x700)
    after_indic = (previous >= 0x900) & (previous < 0xA00)
    is_stop = np.where(codes[at] == ord("-"), after_arabic, after_indic)
    roles[at[is_stop & (is_last | (following <= NEWLINE) | (codes[at] == ord("|")))]] = STOP
