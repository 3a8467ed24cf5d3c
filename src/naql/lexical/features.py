"""What a region's shared words amount to, as numbers that mean the same in every language."""

import numpy as np

from naql.core.arrays import Floats, Ints
from naql.core.kernel import kernel
from naql.lexical.links import Links
from naql.lexical.matches import Side

WORD_FEATURES = (
    "worth",
    "worth of a word",
    "share linked",
    "share of source linked",
    "share of rarity linked",
    "share of source rarity linked",
    "share of common words linked",
    "share in pairs",
    "share in runs of four",
    "longest run",
    "share in order",
    "rare words linked",
    "ends at sentence ends",
    "share found anywhere",
    "share of pairs found anywhere",
    "share of words in sentences with a third linked",
    "share of words in sentences with two thirds linked",
    "share of worth from one place",
    "places",
    "share of rare words linked",
    "share of links in step",
    "share in long runs",
    "share of rarity linked outside long runs",
)
_COMMON = 7.0
_RARE = 8.5
_WORTH_OF_A_PLACE = 10.0
_LONG_RUN = 10


@kernel
def _has(bounds: Ints, word: int) -> bool:
    return bounds[np.searchsorted(bounds, word)] == word


@kernel
def _runs(partners: Ints) -> tuple[int, int, int, int]:
    """Words in runs of two and of four, the longest run, and the links that step a little forward."""
    in_pairs = in_fours = longest = in_order = run = 0
    previous = -100
    for index, there in enumerate(partners):
        if there < 0:
            continue
        run = run + 1 if there == previous + 1 and partners[index - 1] >= 0 else 1
        in_pairs += 2 if run == 2 else run > 2
        in_fours += 4 if run == 4 else run > 4
        in_order += 0 < there - previous <= 12
        longest, previous = max(longest, run), there
    return in_pairs, in_fours, longest, in_order


@kernel
def _beside_copies(partners: Ints, weights: Floats) -> tuple[float, float]:
    """A few copied sentences must not vouch for the text between them."""
    copied = start = 0
    linked = total = 0.0
    for end in range(1, len(partners) + 1):
        if end < len(partners) and partners[end - 1] >= 0 and partners[end] == partners[end - 1] + 1:
            continue
        if end - start >= _LONG_RUN:
            copied += end - start
        else:
            for index in range(start, end):
                linked, total = linked + weights[index] * (partners[index] >= 0), total + weights[index]
        start = end
    return copied / len(partners), (linked + 10) / (total + 20)


@kernel
def _sentences_linked(bounds: Ints, start: int, weights: Floats, partners: Ints) -> tuple[int, int]:
    third = two_thirds = 0
    low = 0
    for bound in bounds[np.searchsorted(bounds, start + 1) :]:
        high = min(bound - start, len(partners))
        linked = total = 0.0
        for index in range(low, high):
            linked, total = linked + weights[index] * (partners[index] >= 0), total + weights[index]
        third += (high - low) * (3 * linked > total)
        two_thirds += (high - low) * (3 * linked > 2 * total)
        low = high
        if high == len(partners):
            break
    return third, two_thirds


@kernel
def _in_step(partners: Ints, weights: Floats) -> float:
    """How often one telling word is about as far from the last in both texts. Chance links are not."""
    steady = total = 0
    previous = -1
    for index, there in enumerate(partners):
        if there >= 0 and weights[index] > 2.5:
            if previous >= 0 and index - previous > 1:
                steady += abs(there - partners[previous] - index + previous) <= 3 + (index - previous) // 3
                total += 1
            previous = index
    return (steady + 0.5) / (total + 2)


@kernel
def _places(partners: Ints, worth: Floats, source_words: int, source_start: int) -> tuple[float, float]:
    """How much comes from one stretch of the source about the region's length, and from how many in all."""
    width = len(partners) // 2 + 1
    totals = np.zeros(source_words // width + 3)
    for index, there in enumerate(partners):
        if there >= 0:
            totals[(there - source_start) // width] += max(worth[index], 0.0)
    best = total = 1e-6
    places = 0
    for stretch in range(len(totals) - 2):
        best = max(best, totals[stretch] + totals[stretch + 1] + totals[stretch + 2])
        total += totals[stretch]
        places += totals[stretch] > _WORTH_OF_A_PLACE
    return best / total, np.log1p(places)


@kernel
def word_features(side: Side, source: Side, box: Ints, links: Links) -> tuple[Floats, Ints]:
    """WORD_FEATURES, and each word's partner within the box."""
    words, source_words = box[1] - box[0], box[3] - box[2]
    partners, weights = np.full(words, -1, np.int32), np.empty(words, np.float32)
    linked = all_rare = common = common_linked = rare = pairs_found = 0
    worth = weight = weight_linked = weight_found = source_weight = 0.0
    for index in range(words):
        here = box[0] + index
        there, rarity = links.partners[here - links.first], side.rarity[here]
        weights[index] = min(max(rarity - 4, 0.2), 6.0)
        weight += weights[index]
        weight_found += weights[index] * (side.stems[here] >= 0)
        pairs_found += side.word_pairs[here] >= 0
        common += rarity < _COMMON
        all_rare += rarity > _RARE
        if box[2] <= there < box[3]:
            partners[index] = there
            linked, worth, weight_linked = (
                linked + 1,
                worth + links.worth[here - links.first],
                weight_linked + weights[index],
            )
            common_linked += rarity < _COMMON
            rare += rarity > _RARE
    for rarity in source.rarity[box[2] : box[3]]:
        source_weight += min(max(rarity - 4, 0.2), 6.0)
    in_pairs, in_fours, longest, in_order = _runs(partners)
    third, two_thirds = _sentences_linked(side.sentence_bounds, box[0], weights, partners)
    at_ends = 0
    for end in range(2):
        at_ends += int(_has(side.sentence_bounds, box[end])) + int(_has(source.sentence_bounds, box[2 + end]))
    features = (
        np.log1p(min(max(worth, 0.0), 3000.0)),
        worth / words,
        linked / words,
        linked / source_words,
        weight_linked / weight,
        min(weight_linked / source_weight, 1.0),
        (common_linked + 0.5) / (common + 1),
        in_pairs / words,
        in_fours / words,
        np.log1p(min(longest, 40)),
        in_order / (linked + 1),
        np.log1p(min(rare, 200)),
        at_ends / 4,
        weight_found / weight,
        pairs_found / words,
        third / words,
        two_thirds / words,
        *_places(partners, links.worth[box[0] - links.first :], source_words, box[2]),
        (rare + 0.5) / (all_rare + 2),
        _in_step(partners, weights),
        *_beside_copies(partners, weights),
    )
    return np.array(features), partners
