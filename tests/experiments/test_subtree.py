import asyncio
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dac.experiments.subtree import Node, Tree, matches


@st.composite
def trees(draw, most):
    """Each node hangs in a free slot, and the numbering is shuffled."""
    numbers = draw(st.permutations(range(1, draw(st.integers(0, most)) + 1)))
    rows, free = {}, []
    for number in numbers:
        if free:
            parent, side = free.pop(draw(st.integers(0, len(free) - 1)))
            rows[parent][side] = number
        rows[number] = [0, 0, draw(st.integers(0, 1))]
        free += [(number, 0), (number, 1)]
    return Tree([Node(*rows[n]) for n in sorted(rows)], numbers[0] if numbers else 0)


def brute_force(pattern, base):
    """Try every way of swapping the pattern's children, and lay it on every node."""

    def lies_on(p, b, swaps):
        if not p or not b:
            return not p
        children = pattern[p][:2][:: swaps[p - 1]]
        return pattern[p].colour == base[b].colour and all(
            lies_on(*pair, swaps) for pair in zip(children, base[b][:2], strict=True)
        )

    return {
        n
        for swaps in product((1, -1), repeat=len(pattern.nodes))
        for n in range(1, len(base.nodes) + 1)
        if lies_on(pattern.root, n, swaps)
    }


@settings(max_examples=400)
@given(trees(5), trees(25))
def test_it_agrees_with_brute_force(pattern, base):
    assert asyncio.run(matches(pattern, base)) == brute_force(pattern, base)


@given(trees(20).filter(lambda tree: tree.nodes))
def test_a_tree_fits_its_mirror_image(tree):
    mirror = Tree([Node(right, left, colour) for left, right, colour in tree.nodes], tree.root)
    assert tree.root in asyncio.run(matches(tree, mirror))


async def test_a_pattern_deeper_than_pythons_stack():
    def chain(length):
        return Tree([Node(n, 0, 1) for n in range(length)], length)

    assert await matches(chain(1100), chain(1101)) == {1100, 1101}


@pytest.mark.parametrize(
    "tree",
    [
        Tree([Node(1, 0, 0)], 1),
        Tree([Node(2, 2, 0), Node(0, 0, 0)], 1),
        Tree([Node(7, 0, 0)], 1),
        Tree([Node(0, 0, 0), Node(2, 0, 0)], 1),
    ],
)
async def test_pointers_that_make_no_tree_are_refused(tree):
    leaf = Tree([Node(0, 0, 0)], 1)
    for pattern, base in (tree, leaf), (leaf, tree):
        with pytest.raises(ValueError, match="exactly one way"):
            await matches(pattern, base)
