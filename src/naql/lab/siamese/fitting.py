"""Training a network, and running it."""

from collections.abc import Sequence
from itertools import count

import numpy as np
import torch

from naql.core.arrays import Floats
from naql.core.errors import InputError
from naql.core.progress import track
from naql.lab.siamese.batches import EmbeddedPairs
from naql.lab.siamese.design import OPTIMISERS, Design
from naql.lab.siamese.network import Network
from naql.lab.siamese.pairs import Pair, labels_of
from naql.lab.siamese.scores import ranking_quality

_JUDGED_AT_ONCE = 256
# The fewer parameters a part has with which to learn the pairs by heart, the faster it may move.
_HASTE = (("bias", 30), ("recurrence", 3))


def fit(
    design: Design, training: Sequence[Pair], validation: Sequence[Pair], device: str
) -> dict[str, Floats]:
    """The weights of the epoch that ranked the validation pairs best."""
    where = _device(device)
    seen, held_out = EmbeddedPairs(training, where), EmbeddedPairs(validation, where)
    shuffler = np.random.default_rng(design.seed)
    torch.manual_seed(design.seed)
    network = Network(design).to(where)
    optimiser = _optimiser(network, design)
    best_quality, best_epoch, best = -1.0, 0, {}
    for epoch in count(1):
        _train_epoch(network, optimiser, seen, design.batch_size, shuffler, f"{design.model}, epoch {epoch}")
        quality = ranking_quality(labels_of(validation), _run(network, held_out))
        if quality > best_quality:
            best_quality, best_epoch = quality, epoch
            best = {key: tensor.cpu().numpy().copy() for key, tensor in network.state_dict().items()}
        if epoch == design.epochs or epoch - best_epoch == design.patience:
            break
    return best


def log_odds(design: Design, weights: dict[str, Floats], pairs: Sequence[Pair], device: str) -> Floats:
    where = _device(device)
    embedded = EmbeddedPairs(pairs, where)
    network = Network(design)
    try:
        network.load_state_dict({key: torch.tensor(array) for key, array in weights.items()})
    except RuntimeError as error:
        raise InputError(f"the model's weights do not fit a {design.model}: train it again") from error
    return _run(network.to(where), embedded)


def _optimiser(network: Network, design: Design) -> torch.optim.Optimizer:
    name, rate = OPTIMISERS[design.optimiser]
    groups = [
        {"params": [parameter], "lr": rate * next((haste for part, haste in _HASTE if part in key), 1)}
        for key, parameter in network.named_parameters()
    ]
    return getattr(torch.optim, name)(groups, lr=rate)


def _train_epoch(
    network: Network,
    optimiser: torch.optim.Optimizer,
    pairs: EmbeddedPairs,
    batch_size: int,
    shuffler: np.random.Generator,
    label: str,
) -> None:
    network.train()
    for batch in track(pairs.batches(batch_size, shuffler), label, -(-len(pairs) // batch_size)):
        optimiser.zero_grad()
        odds = network(batch.first, batch.second)
        torch.nn.functional.binary_cross_entropy_with_logits(odds, batch.labels).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()


def _run(network: Network, pairs: EmbeddedPairs) -> Floats:
    network.eval()
    odds = np.empty(len(pairs), np.float32)
    with torch.inference_mode():
        for batch in pairs.batches(_JUDGED_AT_ONCE):
            odds[batch.places] = network(batch.first, batch.second).cpu().numpy()
    return odds


def _device(name: str) -> torch.device:
    try:
        return torch.ones(1, device=name).cpu().to(name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"the device '{name}' cannot be used: {str(error).splitlines()[0][:120]}") from error
