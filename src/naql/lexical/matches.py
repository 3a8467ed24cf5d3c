"""Pairs of equal stems, each with what it is worth as evidence."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.kernel import kernel
from naql.text.analysis import Text

_CHANCE_NATS = 4.1
"""What a match costs: the surprise of finding some word at about the right place."""
_LEAST_GAIN = 0.35
_MOST_GAIN = 7.2
_LEAST_GAIN_ALONE = 1.5
_MOST_PLACES = 32
_LONG_GRAM = 5
_PLACES_OF_A_REFRAIN = 4
_SMOOTHING_WORDS = 400
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Side(NamedTuple):
    """One text of a pair, numbered so that equal stems have equal numbers on both sides."""

    stems: Ints
    word_pairs: Ints
    """The number of each word together with the next. In the document, -1 where the source lacks it."""
    rarity: Floats
    """How unexpected each word is in nats, given its language and how often these two texts use it."""
    sentence_bounds: Ints


class Matches(NamedTuple):
    """In the order of `here`."""

    here: Ints
    there: Ints
    gains: Floats


class Index(NamedTuple):
    """A text's distinct keys in a hash table, and the places of each."""

    slots: Ints
    keys: Ints
    numbers: Ints
    first_place: Ints
    places: Ints


def compare(text: Text, source: Text) -> tuple[Side, Side, Matches]:
    own, words, word_pairs = text.derived(_words), source.derived(_words), source.derived(_word_pairs)
    stems = _translate(own, words)
    pairs = _look_up(text.stems, stems, word_pairs, 2)
    long_grams, grams = word_pairs, np.full(len(text), -1, np.int32)
    if np.diff(word_pairs.first_place).max() > _MOST_PLACES:
        long_grams = source.derived(_long_grams)
        grams = _look_up(text.stems, pairs, long_grams, _LONG_GRAM)
    rarity, source_rarity = _rarities(stems, own, words, text.derived(_chances), source.derived(_chances))
    matches = Matches(*_match(stems, pairs, grams, rarity, words, word_pairs, long_grams))
    side = Side(stems, pairs, rarity, text.sentence_bounds)
    return side, Side(words.numbers, word_pairs.numbers, source_rarity, source.sentence_bounds), matches


def _index_of(length: int, text: Text) -> Index:
    return Index(*_index(text.stems, length))


_words, _word_pairs, _long_grams = (partial(_index_of, length) for length in (1, 2, _LONG_GRAM))


def _chances(text: Text) -> Floats:
    return np.exp(-text.surprisal)


@kernel
def _key(stems: Ints, place: int, length: int) -> Any:
    mixed = np.uint64(0)
    for index in range(place, min(place + length, len(stems))):
        mixed = (mixed + np.uint64(stems[index])) * _MIX
    return np.int64(mixed)


@kernel
def _slot(slots: Ints, keys: Ints, key: int) -> int:
    mask = len(slots) - 1
    slot = (key ^ (key >> 32)) & mask
    while slots[slot] >= 0 and keys[slots[slot]] != key:
        slot = (slot + 1) & mask
    return slot


@kernel
def _index(stems: Ints, length: int) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Index the runs of `length` stems. Those that the text's end cuts short count as they stand."""
    count = len(stems)
    slots = np.full(2 << int(np.log2(count * 1.3 + 1)), -1, np.int32)
    keys, numbers = np.empty(count, np.int64), np.empty(count, np.int32)
    first_place = np.zeros(count + 2, np.int32)
    distinct = 0
    for place in range(count):
        key = _key(stems, place, length)
        slot = _slot(slots, keys, key)
        if slots[slot] < 0:
            slots[slot], keys[distinct] = distinct, key
            distinct += 1
        numbers[place] = slots[slot]
        first_place[slots[slot] + 2] += 1
    first_place = np.cumsum(first_place[: distinct + 2]).astype(np.int32)
    places = np.empty(count, np.int32)
    for place in range(count):
        places[first_place[numbers[place] + 1]] = place
        first_place[numbers[place] + 1] += 1
    return slots, keys[:distinct].copy(), numbers, first_place[:-1], places


@kernel
def _translate(own: Index, other: Index) -> Ints:
    """The other text's number for each place of this one, or -1."""
    found = np.empty(len(own.keys), np.int32)
    for number, key in enumerate(own.keys):
        found[number] = other.slots[_slot(other.slots, other.keys, key)]
    return found[own.numbers]


@kernel
def _look_up(stems: Ints, shorter: Ints, other: Index, length: int) -> Ints:
    """Likewise for runs of `length` stems, which are sought only where the `shorter` runs were found."""
    found = np.full(len(stems), -1, np.int32)
    for place in range(len(stems)):
        if shorter[place] >= 0 and shorter[min(place + 1, len(stems) - 1)] >= 0:
            found[place] = other.slots[_slot(other.slots, other.keys, _key(stems, place, length))]
    return found


@kernel
def _count(index: Index, number: int) -> int:
    return index.first_place[number + 1] - index.first_place[number] if number >= 0 else 0


@kernel
def _rarities(
    stems: Ints, own: Index, other: Index, chances: Floats, source_chances: Floats
) -> tuple[Floats, Floats]:
    """A word that either text uses again and again is their topic, and no sign of copying."""
    own_share, other_share = (
        0.25 / (len(stems) + _SMOOTHING_WORDS),
        0.25 / (len(other.numbers) + _SMOOTHING_WORDS),
    )
    in_texts = np.empty(len(other.keys), np.float32)
    for number in range(len(in_texts)):
        in_texts[number] = (_count(other, number) - 1) * other_share
    rarity = np.empty(len(stems), np.float32)
    for place, stem in enumerate(stems):
        repeats = (_count(own, own.numbers[place]) - 1) * own_share
        if stem >= 0:
            repeats += (_count(other, stem) - 1) * other_share
            in_texts[stem] = repeats
        rarity[place] = -np.log(np.float32(0.5 * chances[place] + repeats))
    return rarity, -np.log(np.float32(0.5) * source_chances + in_texts[other.numbers])


@kernel
def _match(
    stems: Ints, pairs: Ints, grams: Ints, rarity: Floats, words: Index, word_pairs: Index, long_grams: Index
) -> tuple[Ints, Ints, Floats]:
    """A rare word matches alone, a common one only beside another match.

    No word has more than a few dozen matches, so work stays linear however much the texts repeat themselves.
    """
    capacity = 4 * _MOST_PLACES + len(stems)
    here, there = np.empty(capacity, np.int32), np.empty(capacity, np.int32)
    matched_by = np.full(len(words.numbers) + 1, -1, np.int32)
    count = previous = 0
    for place, stem in enumerate(stems):
        if count + 2 * _MOST_PLACES + 1 > len(here):
            here, there = np.concatenate((here, here)), np.concatenate((there, there))
        first = count
        for match in range(previous, min(first, previous + _MOST_PLACES)):
            following = there[match] + 1
            if following < len(words.numbers) and words.numbers[following] == stem:
                here[count], there[count], matched_by[following] = place, following, place
                count += 1
        previous = first
        if stem < 0:
            continue
        if rarity[place] - _CHANCE_NATS >= _LEAST_GAIN_ALONE and _count(words, stem) <= _MOST_PLACES:
            found = words.places[words.first_place[stem] : words.first_place[stem + 1]]
        elif 0 < _count(word_pairs, pairs[place]) <= _MOST_PLACES:
            found = word_pairs.places[
                word_pairs.first_place[pairs[place]] : word_pairs.first_place[pairs[place] + 1]
            ]
        elif grams[place] >= 0 and count - first < _PLACES_OF_A_REFRAIN:
            start, end = long_grams.first_place[grams[place]], long_grams.first_place[grams[place] + 1]
            found = long_grams.places[start : min(end, start + _PLACES_OF_A_REFRAIN)]
        else:
            continue
        for other in found:
            if matched_by[other] != place:
                here[count], there[count] = place, other
                count += 1
    gains = np.empty(count, np.float32)
    for match in range(count):
        gains[match] = min(max(rarity[here[match]] - _CHANCE_NATS, _LEAST_GAIN), _MOST_GAIN)
    return here[:count], there[:count], gains
