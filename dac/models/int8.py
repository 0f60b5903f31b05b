"""Turn a layer's weights into int8 without changing the model's answers.

DeBERTa has a few huge activations. With one scale a tensor, the usual recipe, they round all the
others to nothing and about half of the labels change. One scale a block cures that, but on
processors without AVX-512 the kernel for it is slower than float32.

So each block of activations is rotated first, which spreads an outlier over its whole block, and
the weights are rotated to match, which leaves the product as it was. One scale a token is then as
exact as one a block, and the plain int8 kernel, fast everywhere, does the work.
"""

from functools import reduce

import numpy as np
from numpy.typing import NDArray

BLOCK = 32
_HADAMARD = reduce(np.kron, [np.array([[1.0, 1.0], [1.0, -1.0]])] * (BLOCK.bit_length() - 1))
ROTATION = (_HADAMARD / np.sqrt(BLOCK)).astype(np.float32)


def quantise(weight: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Rotated codes, inputs by outputs, and a scale for each output."""
    rotated = (weight.reshape(-1, BLOCK) @ ROTATION).reshape(weight.shape)
    # AVX2 adds neighbouring products in 16 bits and saturates. Neighbours that sum to 128 at most,
    # after rounding, cannot get there, so every processor computes the same integers.
    neighbours = rotated[:, 0::2] + rotated[:, 1::2]
    peak = np.maximum(np.abs(rotated).max(1), np.abs(neighbours).max(1))
    scales = np.maximum(peak / 127, np.float32(1e-12))
    return np.rint(rotated / scales[:, None]).astype(np.int8).T, scales
