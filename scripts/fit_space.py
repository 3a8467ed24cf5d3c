"""Fit the static table's constants, and write src/naql/semantic/data/space.npz.

    python scripts/fit_space.py

The projection keeps the 256 directions in which tokens differ most and translations of one sentence differ
least. It is fitted on the line-aligned news in NAQL_DATA/builder/parallel. A language's mean is that of words
drawn by their frequency in wordfreq. After a new fit, raise SPACE_STAMP and run fit_acceptance.py.
"""

import os
import tempfile
from pathlib import Path

import numpy as np
import scipy.linalg
import wordfreq

from naql.core.document import Document
from naql.semantic.encoder import unit
from naql.semantic.install import install, model_folder
from naql.semantic.model import Model
from naql.semantic.pooling import word_weights
from naql.semantic.spelling import respell
from naql.semantic.table import DIMENSIONS, Space
from naql.text.analysis import analyse
from naql.text.languages import CODES

TARGET = Path(__file__).parent.parent / "src/naql/semantic/data/space.npz"
WORDS_DRAWN = 3000


def tokenised(line, code, tokenizer):
    """A line's token ids and the weight of each."""
    text = analyse(Document("line", line), code)
    tokens, weights = [], []
    for word, weight in zip(text.written_words(), word_weights(text.surprisal), strict=True):
        ids = tokenizer.tokens(respell(word, code))
        tokens += ids
        weights += [weight / max(len(ids), 1) ** 0.5] * len(ids)
    return np.array(tokens, int), np.array(weights)


def fit_projection(model, parallel):
    lines = [
        [
            tokenised(line, code, model.tokenizer())
            for line in (parallel / f"{code}.txt").read_text("utf-8").split("\n")
        ]
        for code in CODES
    ]
    vocabulary = np.unique(np.concatenate([tokens for language in lines for tokens, _ in language]))
    encoded = model.encoder().encode(vocabulary[:, None].tolist())
    centre = encoded.mean(axis=0)
    encoded -= centre
    sentences = unit(
        np.array(
            [
                [weights @ encoded[vocabulary.searchsorted(tokens)] for tokens, weights in each]
                for each in lines
            ]
        )
    )
    sentences -= sentences.mean(axis=1, keepdims=True)
    noise = np.cov((sentences - sentences.mean(axis=0)).reshape(-1, len(centre)).T)
    # Half of the noise is taken to be even, so that languages outside the fit lose nothing by it.
    noise = noise / np.trace(noise) + np.eye(len(centre)) / len(centre)
    directions = scipy.linalg.eigh(np.cov(encoded.T), noise)[1][:, ::-1][:, :DIMENSIONS]
    # A rotation spreads the variance evenly, as quantising needs.
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(DIMENSIONS, DIMENSIONS)))[0]
    return centre, (directions @ rotation).astype(np.float16)


def language_mean(model, code):
    listed = wordfreq.get_frequency_dict(code, "small")
    chances = np.array(list(listed.values()))
    words = np.random.default_rng(0).choice(list(listed), WORDS_DRAWN, p=chances / chances.sum())
    text = analyse(Document(code, " ".join(words)), code)
    return model.sentence_sums(text).sum(axis=0) / word_weights(text.surprisal).sum()


def main():
    install()
    with tempfile.TemporaryDirectory() as scratch:
        # A folder of its own, so that the user's table gets no rows from another space.
        for name in ("model.bin", "config.json", "vocabulary.json", "tokens.txt"):
            (Path(scratch) / name).symlink_to(model_folder() / name)
        unfitted = Model(Path(scratch), Space(np.zeros(0), np.zeros(0), {}))
        centre, projection = fit_projection(unfitted, Path(os.environ["NAQL_DATA"]) / "builder/parallel")
        model = Model(Path(scratch), Space(centre, projection.astype(np.float32), {}))
        codes = sorted(wordfreq.available_languages("small"))
        means = np.array([language_mean(model, code) for code in codes])
    np.savez_compressed(TARGET, centre=centre, projection=projection, languages=codes, means=means)


if __name__ == "__main__":
    main()
