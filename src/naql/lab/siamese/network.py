"""One network for the paper's eight: an encoder for each sentence, subtraction, then dense layers.

A few thousand pairs cannot teach a network to compare sentences from nothing. So its first weights pass each
word through and measure the size of the difference, and training refines that.
"""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from naql.lab.siamese.design import Design
from naql.semantic.table import DIMENSIONS

FILTER_WIDTHS = (1, 3, 5)
DENSE_UNITS = 32
# First biases of an LSTM's input, forget, cell and output gates.
_PASSING_GATES = (2.0, -3.0, 0.0, 2.0)
_SUMMING_GATES = (-1.0, 4.0, 0.0, 2.0)


class Sentences(NamedTuple):
    vectors: Tensor
    """Sentence by word by dimension, padded with zeros."""
    lengths: Tensor


class Convolution(nn.Module):
    """Filters of several widths side by side."""

    def __init__(self, inputs: int, filters: int) -> None:
        super().__init__()
        shares = [len(range(place, filters, len(FILTER_WIDTHS))) for place in range(len(FILTER_WIDTHS))]
        self.banks = nn.ModuleList(map(partial(_filter_bank, inputs), shares, FILTER_WIDTHS))

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        channels = words.transpose(1, 2)
        found = torch.cat([bank(channels) for bank in self.banks], dim=1).relu().transpose(1, 2)
        return found * (_places(words) < lengths[:, None])[..., None]


class Recurrence(nn.Module):
    """An LSTM's last state, or the peaks over the sentence of a BiLSTM's states.

    Two plain LSTMs on padded input stand for the BiLSTM, since packed sequences are slow on a CPU.
    """

    def __init__(self, inputs: int, units: int, directions: int) -> None:
        super().__init__()
        gates = _SUMMING_GATES if directions == 1 else _PASSING_GATES
        self.readers = nn.ModuleList(_reader(inputs, units, gates) for _ in range(directions))

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        rows, last = torch.arange(len(words), device=words.device), lengths - 1
        forwards = self.readers[0](words)[0]
        if len(self.readers) == 1:
            return forwards[rows, last]
        from_the_end = last[:, None] - _places(words)
        backwards = self.readers[1](words[rows[:, None], from_the_end.clamp(min=0)])[0]
        states = torch.cat([forwards, backwards], dim=2)
        return states.masked_fill((from_the_end < 0)[..., None], -1).amax(dim=1)


class Encoder(nn.Module):
    def __init__(self, design: Design) -> None:
        super().__init__()
        depth = {"CNN": 2, "CNN-BiLSTM": 1}.get(design.encoder, 0)
        directions = {"CNN": 0, "LSTM": 1}.get(design.encoder, 2)
        sizes = [DIMENSIONS, *[design.filters] * depth]
        self.convolutions = nn.ModuleList(Convolution(size, design.filters) for size in sizes[:-1])
        self.recurrence = Recurrence(sizes[-1], design.units, directions) if directions else None
        self.outputs = directions * design.units or design.filters

    def forward(self, sentences: Sentences, kept: Tensor) -> Tensor:
        # Unit vectors become values of unit variance. A batch drops the same dimensions on both sides.
        words, lengths = sentences.vectors * kept * DIMENSIONS**0.5, sentences.lengths
        for convolution in self.convolutions:
            words = convolution(words, lengths)
        return self.recurrence(words, lengths) if self.recurrence else words.amax(dim=1)


class Network(nn.Module):
    """Gives the log odds that each pair is a paraphrase."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        encoders = [Encoder(design) for _ in range(1 if design.shares_weights else 2)]
        self.encoders = nn.ModuleList(encoders)
        self.dropout = nn.Dropout(design.dropout)
        self.dense = _dense_layers(encoders[0].outputs)

    def forward(self, first: Sentences, second: Sentences) -> Tensor:
        kept = self.dropout(torch.ones(DIMENSIONS, device=first.vectors.device))
        return self.dense(self.encoders[0](first, kept) - self.encoders[-1](second, kept))[:, 0]


@torch.no_grad()
def _filter_bank(inputs: int, filters: int, width: int) -> nn.Conv1d:
    bank = nn.Conv1d(inputs, filters, width, padding="same")
    for parameter in bank.parameters():
        parameter.zero_()
    bank.weight[:, :, width // 2] = nn.init.orthogonal_(torch.empty(filters, inputs))
    return bank


@torch.no_grad()
def _reader(inputs: int, units: int, gates: tuple[float, ...]) -> nn.LSTM:
    reader = nn.LSTM(inputs, units, batch_first=True)
    for parameter in reader.parameters():
        parameter.zero_()
    nn.init.orthogonal_(reader.get_parameter("weight_ih_l0")[2 * units : 3 * units], gain=0.4)
    reader.get_parameter("bias_ih_l0").copy_(torch.tensor(gates).repeat_interleave(units))
    return reader


@torch.no_grad()
def _dense_layers(inputs: int) -> nn.Sequential:
    sizes = nn.Linear(inputs, 2 * inputs)
    sizes.weight.copy_(torch.cat([torch.eye(inputs), -torch.eye(inputs)]))
    sizes.bias.zero_()
    hidden, output = nn.Linear(2 * inputs, DENSE_UNITS), nn.Linear(DENSE_UNITS, 1)
    hidden.weight.abs_()
    output.weight.abs_().neg_()
    output.bias.fill_(1.5)
    return nn.Sequential(sizes, nn.ReLU(), hidden, nn.ReLU(), output)


def _places(words: Tensor) -> Tensor:
    return torch.arange(words.shape[1], device=words.device)
