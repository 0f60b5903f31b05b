"""Two-colour binary subtree isomorphism: Algorithms 3 to 6 of the paper."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dac.solver import Solver

NULL = 0
# Where in the base tree a part of the pattern fits. It holds NULL only for an empty part.
Places = frozenset[int]


class Node(NamedTuple):
    left: int
    right: int
    colour: int


@dataclass(frozen=True)
class Tree:
    """The paper's pointer list: nodes in any order, numbered from 1."""

    nodes: Sequence[Node]
    root: int

    def __getitem__(self, number: int) -> Node:
        return self.nodes[number - 1]

    @cached_property
    def depths(self) -> dict[int, int]:
        """Of the subtree under each node. Raises ValueError if the pointers make no tree."""
        pointers = [self.root, *(child for node in self.nodes for child in node[:2])]
        order = [self.root] if self.root else []
        if sorted(filter(None, pointers)) == list(range(1, len(self.nodes) + 1)):
            for number in order:
                order.extend(filter(None, self[number][:2]))
            if len(order) == len(self.nodes):
                depths = {NULL: 0}
                for number in reversed(order):
                    depths[number] = 1 + max(depths[child] for child in self[number][:2])
                return depths
        raise ValueError("each node must be reached from the root in exactly one way")


class SubtreeMatching:
    """A problem is the number of a node of the pattern."""

    def __init__(self, pattern: Tree, base: Tree) -> None:
        self._pattern = pattern
        self._base = base
        self._depths = pattern.depths
        self._anywhere = frozenset(base.depths)

    def size(self, node: int) -> int:
        return self._depths[node]

    async def divide(self, node: int) -> Sequence[int]:
        return self._pattern[node][:2] if node else ()

    async def solve(self, node: int) -> Places:
        """An empty pattern fits anywhere, and a single node wherever the colour is its own."""
        if node == NULL:
            return self._anywhere
        colour = self._pattern[node].colour
        return frozenset(n for n, other in enumerate(self._base.nodes, 1) if other.colour == colour)

    async def merge(self, node: int, answers: Sequence[Places]) -> Places:
        if node == NULL:
            return await self.solve(node)
        left, right = answers
        return frozenset(
            n
            for n, (a, b, colour) in enumerate(self._base.nodes, 1)
            if colour == self._pattern[node].colour
            and ((a in left and b in right) or (b in left and a in right))
        )


async def matches(pattern: Tree, base: Tree) -> Places:
    """The nodes of `base` at which `pattern` is embedded, with children in either order."""
    places = await Solver(SubtreeMatching(pattern, base), threshold=1).solve(pattern.root)
    return places - {NULL}
