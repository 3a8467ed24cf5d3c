"""Which model to train, and how. The paper's own values are not in our copy of it, so these are ours."""

from dataclasses import dataclass

from naql.core.errors import InputError

ENCODERS = ("CNN", "LSTM", "BiLSTM", "CNN-BiLSTM")
NETWORKS = (*ENCODERS, *(f"Sia{encoder}" for encoder in ENCODERS))
EVIDENCE = "evidence"
"""No network of the paper: a small model on naql's own evidence about a pair of sentences."""
MODELS = (*NETWORKS, EVIDENCE)
OPTIMISERS = {
    "adam": ("Adam", 1e-4),
    "nadam": ("NAdam", 1e-4),
    "rmsprop": ("RMSprop", 1e-4),
    "adagrad": ("Adagrad", 1e-3),
    "sgd": ("SGD", 1e-2),
}
"""The name of each in torch.optim, and its learning rate."""


@dataclass(frozen=True)
class Design:
    model: str = "SiaCNN-BiLSTM"
    optimiser: str = "adam"
    units: int = 64
    """Of the LSTM, in each direction."""
    filters: int = 96
    dropout: float = 0.3
    """Of the embeddings' dimensions."""
    batch_size: int = 64
    epochs: int = 20
    patience: int = 2
    """Training stops after this many epochs without a gain on validation."""
    validation_share: float = 0.15
    seed: int = 0

    def __post_init__(self) -> None:
        for name, choices in (("model", MODELS), ("optimiser", OPTIMISERS)):
            if getattr(self, name) not in choices:
                raise InputError(f"unknown {name} '{getattr(self, name)}': choose from {', '.join(choices)}")
        for name, least in (("units", 1), ("filters", 3), ("batch_size", 1), ("epochs", 1), ("patience", 1)):
            if not least <= getattr(self, name) <= 4096:
                raise InputError(f"{name} must be from {least} to 4096, not {getattr(self, name)}")
        if not (0 <= self.dropout < 1 and 0 < self.validation_share < 1):
            raise InputError("dropout and validation_share must lie between 0 and 1")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"the seed must be from 0 to {2**32 - 1}, not {self.seed}")

    @property
    def encoder(self) -> str:
        return self.model.removeprefix("Sia")

    @property
    def shares_weights(self) -> bool:
        return self.model != self.encoder
