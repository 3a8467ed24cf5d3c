"""Fit the two small models in src/naql/detect/data: one for a pair of sentences, one for a passage.

    python scripts/fit_acceptance.py [--cross-validate]

With --cross-validate it writes nothing. It fits without each corpus and each language in turn, and prints the
plagdet of what was left out.
"""

import argparse
import json
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
from labelled_pairs import CORPORA, LabelledPair, fitting_pairs, read_corpus
from sklearn.neural_network import MLPClassifier

from naql.core.blas import one_blas_thread
from naql.core.settings import DEFAULT_MIN_WORDS, PAN_MIN_WORDS, Settings
from naql.detect.candidate import FEATURES, Candidate
from naql.detect.copies import is_stock_phrase
from naql.detect.engine import find_passages
from naql.detect.meaning import find_candidates, read_block, widen
from naql.detect.network import Network, Networks
from naql.detect.proposals import propose
from naql.detect.sentence_evidence import PAIR_FEATURES
from naql.lab.pan.annotation import Annotation
from naql.lab.pan.evaluate import evaluate
from naql.lab.table import Table
from naql.lexical.regions import find_regions
from naql.semantic.model import load_model
from naql.text.languages import CODES

TARGET = Path(__file__).parent.parent / "src/naql/detect/data"
HIDDEN_UNITS, MEMBERS = 8, 8
PROPOSALS_READ = 3
# A false accusation is worse than a miss, and a short passage has far more chances to be one.
WEIGHT_OF_A_FALSE_PASSAGE, WEIGHT_OF_A_FALSE_MEANING = 2.0, 60.0
WEIGHT_OF_A_SHORT_CASE = 0.25
# These are rare in the corpora.
WEIGHT_OF_A_LONG_CASE, WEIGHT_OF_A_SUMMARY = 2.0, 2.5
LONG_PASSAGE = 300
WEIGHTS_BY_DERIVATION = (3.0, 1.2, 2.0)
COSINE, SAME_WORDS, JOINING = map(
    PAIR_FEATURES.index, ("cosine", "share of same words", "gain from joining a neighbour")
)


class Evidence(NamedTuple):
    """What the two channels find in a pair before any model judges it."""

    pair: LabelledPair
    by_words: list[Candidate]
    blocks: list


def gather(model, pair, index):
    text, source = pair.text, pair.source
    by_words = [
        Candidate.by_words(source, region) for region in find_regions(text, source, DEFAULT_MIN_WORDS)
    ]
    blocks = []
    # The word channel explains most reuse within a language, so LaBSE needs only a sample of it.
    is_sampled = not pair.cases or index % 8 == 0
    if len(pair.languages) > 1 or (is_sampled and pair.corpus != "pan11-sample"):
        for proposal in sorted(propose(model, text, source, DEFAULT_MIN_WORDS), key=lambda one: -one.score)[
            :PROPOSALS_READ
        ]:
            spans = widen(proposal.comparison, (proposal.sentences, proposal.source_sentences), 1, 1)
            blocks.append((proposal.comparison, read_block(model, proposal.comparison, *spans)))
    return Evidence(pair, by_words, blocks)


def sentence_rows(pair, block):
    """The corpora align only passages. Within one, a sentence's nearest is taken for its source."""
    cases = [
        [case_of(text, sentence, [case[side] for case in pair.cases]) for sentence in block.pairs[:, side]]
        for side, text in enumerate((pair.text, pair.source))
    ]
    is_inside = np.array([own == other and own is not None for own, other in zip(*cases, strict=True)], bool)
    cosines = block.features[:, COSINE] * is_inside
    for cell, features in enumerate(block.features):
        is_best = [
            cosines[cell] == cosines[block.pairs[:, side] == block.pairs[cell, side]].max() for side in (0, 1)
        ]
        if not is_inside[cell]:
            # The corpora leave some true repeats unlabelled.
            if features[SAME_WORDS] < 0.6:
                yield features, False, 1.0
        elif is_best[0] or (is_best[1] and features[JOINING] > 0.02):
            yield features, True, WEIGHT_OF_A_SHORT_CASE if pair.is_cut else 1.0
        elif not is_best[1]:
            yield features, False, 0.3


def case_of(text, sentence, spans):
    words = text.words_of(sentence)
    return next((index for index, span in enumerate(spans) if 3 * span.overlap(words) > words.length), None)


def passage_rows(pair, candidates):
    for candidate in candidates:
        words, source_words = candidate.words, candidate.source_words
        if words.length < DEFAULT_MIN_WORDS or is_stock_phrase(pair.text, candidate, DEFAULT_MIN_WORDS):
            continue
        if pair.derivation is not None:
            if not candidate.feature("is summary") and (pair.derivation or not candidate.is_close_copy):
                yield candidate.features, pair.derivation > 0, WEIGHTS_BY_DERIVATION[pair.derivation]
            continue
        touched = [case for case in pair.cases if case[0].overlap(words)]
        true = [case for case in touched if case[1].overlap(source_words)]
        shared = sum(own.overlap(words) + other.overlap(source_words) for own, other in true)
        precision = shared / (words.length + source_words.length)
        is_of_summary = any(other.length > 3 * own.length and not pair.is_cut for own, other in true)
        if is_of_summary and not candidate.feature("is summary"):
            continue
        if precision > 0.6 and 2 * sum(own.overlap(words) for own, _ in true) > words.length:
            is_scrap = 3 * words.length < true[0][0].length
            if words.length >= LONG_PASSAGE:
                yield candidate.features, True, WEIGHT_OF_A_LONG_CASE
            elif pair.corpus != "pan11-sample" or not is_scrap:
                weight = WEIGHT_OF_A_SUMMARY if is_of_summary else 1.0
                yield candidate.features, True, WEIGHT_OF_A_SHORT_CASE if pair.is_cut or is_scrap else weight
        elif pair.corpus == "wikipedia" and len(true) > 1 and precision < 0.6:
            yield candidate.features, False, WEIGHT_OF_A_FALSE_PASSAGE
        elif (precision < 0.2 or candidate.feature("is summary")) and not is_unlabelled_copy(
            pair, candidate, touched
        ):
            yield (
                candidate.features,
                False,
                WEIGHT_OF_A_FALSE_MEANING
                if candidate.feature("is by meaning")
                else WEIGHT_OF_A_FALSE_PASSAGE,
            )


def is_unlabelled_copy(pair, candidate, touched):
    """Texts repeat themselves, and PAN's documents hold reuse that the truth of a pair does not list."""
    if candidate.feature("is summary"):
        return False
    is_close = max(map(candidate.feature, ("share in runs of four", "mean share of same words"))) > 0.7
    return (
        bool(touched)
        or (pair.corpus == "pan13-train" and bool(pair.cases))
        or (is_close and candidate.words.length >= 18)
    )


def fit(rows):
    """The mean of a few networks is steadier than one, and is itself a network."""
    features, labels, weights = map(np.array, zip(*rows, strict=True))
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
    members = [
        MLPClassifier([HIDDEN_UNITS], "tanh", solver="lbfgs", alpha=6.0, max_iter=400, random_state=seed).fit(
            (features - mean) / spread, labels, sample_weight=weights
        )
        for seed in range(MEMBERS)
    ]
    hidden = np.hstack([member.coefs_[0] for member in members])
    biases = np.hstack([member.intercepts_[0] for member in members])
    output = np.hstack([member.coefs_[1][:, 0] for member in members]) / MEMBERS
    output_bias = np.mean([member.intercepts_[1][0] for member in members])
    return Network(hidden / spread[:, None], biases - (mean / spread) @ hidden, output, output_bias)


def fit_both(evidence):
    aligned = [one for one in evidence if one.pair.derivation is None]
    pair_judge = fit(
        [row for one in aligned for _, block in one.blocks for row in sentence_rows(one.pair, block)]
    )
    rows = []
    for pair, by_words, blocks in evidence:
        by_meaning = {
            (candidate.words, candidate.source_words): candidate
            for comparison, block in blocks
            for candidate in find_candidates(comparison, block, pair_judge.log_odds(block.features))
        }
        rows += passage_rows(pair, [*by_words, *by_meaning.values()])
    return Networks(fit(rows), pair_judge)


def save(network, name, features):
    numbers = {"features": features} | {
        key: np.round(value, 5).tolist() for key, value in network._asdict().items()
    }
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in numbers.items())
    (TARGET / f"{name}.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def cross_validate(data, evidence):
    folds = {corpus: lambda pair, corpus=corpus: pair.corpus == corpus for corpus in CORPORA}
    folds |= {code: lambda pair, code=code: code in pair.languages for code in CODES if code != "en"}
    rows = []
    for name, is_left_out in folds.items():
        networks = fit_both([one for one in evidence if not is_left_out(one.pair)])
        for corpus in CORPORA:
            pairs = [(pair, file) for pair, file in read_corpus(data, corpus) if is_left_out(pair)]
            if len(pairs) >= 30:
                found = [
                    Annotation.of_passage(pair.text.document.name, passage)
                    for pair, _ in pairs
                    for passage in find_passages(
                        pair.text, [pair.source], Settings(min_words=PAN_MIN_WORDS), networks=networks
                    )
                ]
                result = evaluate([file for _, file in pairs], found)
                rows.append(
                    (name, corpus, result.overall.macro.plagdet, f"{result.clean_flagged} of {result.clean}")
                )
    print(
        Table(
            "Left out of the fit", ("left out", "corpus", "plagdet", "clean pairs flagged"), rows, 4
        ).as_text()
    )


@one_blas_thread()
def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true")
    arguments = parser.parse_args()
    data, model = Path(os.environ["NAQL_DATA"]), load_model()
    model.most_sentences_kept = 1_000_000
    evidence = [gather(model, pair, index) for index, pair in enumerate(fitting_pairs(data, model))]
    if arguments.cross_validate:
        cross_validate(data, evidence)
    else:
        passage_judge, pair_judge = fit_both(evidence)
        save(passage_judge, "passage", FEATURES)
        save(pair_judge, "sentence-pair", PAIR_FEATURES)


if __name__ == "__main__":
    main()
