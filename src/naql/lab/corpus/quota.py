"""Handing out labels in given proportions."""

from collections import Counter
from collections.abc import Mapping


class Quota:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = {label: weight for label, weight in weights.items() if weight}
        self.used: Counter[str] = Counter()

    def by_need(self, pending: Counter[str] | None = None) -> list[str]:
        """The labels, the one that is furthest behind its share first."""
        counts = self.used + (pending or Counter())
        return sorted(self._weights, key=lambda label: (counts[label] + 0.5) / self._weights[label])

    def take(self, count: int = 1) -> str:
        label = self.by_need()[0]
        self.used[label] += count
        return label

    def split(self, total: int) -> Counter[str]:
        return Counter(self.take() for _ in range(total))
