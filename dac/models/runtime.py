"""Score premise and claim pairs with a converted model. Runs in the worker process."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from dac.models.checkpoint import CONFIG, GRAPH, LABELS, TOKENIZER, WORDS, read_config


class Nli:
    def __init__(self, folder: Path, threads: int = 0) -> None:
        self._config = read_config(folder / CONFIG, str(folder))
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
        self._words = np.load(folder / WORDS, mmap_mode="r")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # With lengths that vary, it only costs memory.
        options.log_severity_level = 4  # Errors arrive as exceptions.
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            str(folder / GRAPH), options, providers=["CPUExecutionProvider"]
        )
        index = {label: n for n, label in self._config.id2label.items()}
        self._order = [index[label] for label in LABELS]

    def score(self, premise: str, claim: str) -> list[float] | None:
        """The chances of `LABELS`, or None if the pair does not fit the model's window."""
        # Some checkpoints are saved with truncation on, which would cut the claim short.
        ids = self._tokenizer.encode(
            (premise, claim), encode_special_tokens=True, padding=None, truncation=None
        ).ids
        if len(ids) > self._config.max_position_embeddings:
            return None
        inputs = {"words": self._words[ids].astype(np.float32), **self._distances(len(ids))}
        logits = self._session.run(None, inputs)[0][0]
        odds = np.exp(logits - logits.max())
        return [float(odds[n] / odds.sum()) for n in self._order]

    def _distances(self, length: int) -> dict[str, NDArray[Any]]:
        """Each token pair's row in the position table: exact when near, logarithmic when far."""
        buckets, window = self._config.position_buckets, self._config.max_position_embeddings
        exact = buckets // 2
        gap = np.subtract.outer(np.arange(length), np.arange(length))
        growth = np.log(np.maximum(abs(gap), 1) / exact) / np.log((window - 1) / exact)
        far = np.sign(gap) * (np.ceil(growth * (exact - 1)) + exact)
        rows = np.clip(buckets + np.where(abs(gap) <= exact, gap, far), 0, 2 * buckets - 1)
        nearest, farthest = int(rows.min()), int(rows.max()) + 1
        rows = (rows - nearest).astype(np.int32)
        heads = (self._config.num_attention_heads, 1, 1)
        return {
            "nearest": np.array([nearest], np.int64),
            "farthest": np.array([farthest], np.int64),
            "distances": np.tile(rows, heads),
            "reversed": np.tile(rows.T, heads),
        }
