"""Run a converted model on pairs of texts. Runs in the worker process."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from dac.findings import Span
from dac.models.checkpoint import (
    CONFIG,
    GRAPH,
    LABELS,
    TOKENIZER,
    WORDS,
    NliConfig,
    RerankerConfig,
    read_config,
)


class States(NamedTuple):
    """All that one call of the model gives."""

    logits: NDArray[np.float32]  # In the order of `LABELS`.
    summary: NDArray[np.float32]  # The first token's last state.
    tokens: NDArray[np.float32]  # The claim's, by layer, token and width.
    spans: list[Span]  # The word of the claim that each token belongs to.


class _Graph:
    def __init__(self, folder: Path, threads: int) -> None:
        import onnxruntime

        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
        self._words = np.load(folder / WORDS, mmap_mode="r")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # With lengths that vary, it only costs memory.
        options.log_severity_level = 4  # Errors arrive as exceptions.
        # Two models take turns, and the waiting one's threads would spin on the other's cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            str(folder / GRAPH), options, providers=["CPUExecutionProvider"]
        )

    def encode(self, first: str, second: str) -> Any:
        # Some checkpoints are saved with truncation on, which would cut the claim short.
        return self._tokenizer.encode(
            (first, second), encode_special_tokens=True, padding=None, truncation=None
        )

    def count(self, word: str) -> int:
        options: Any = {"encode_special_tokens": True, "padding": None, "truncation": None}
        return len(self._tokenizer.encode(word, add_special_tokens=False, **options).ids)

    def run(self, ids: list[int], **inputs: NDArray[Any]) -> list[NDArray[np.float32]]:
        inputs["words"] = self._words[ids].astype(np.float32)
        return list(self._session.run(None, inputs))


class Reranker:
    def __init__(self, folder: Path, threads: int = 0) -> None:
        self._window = read_config(RerankerConfig, folder / CONFIG, str(folder)).window
        self._graph = _Graph(folder, threads)

    def relevance(self, claim: str, passage: str) -> float:
        """In log-odds. What is past the window is left out, as it only orders passages."""
        pair = self._graph.encode(claim, passage)
        ids, types = pair.ids[: self._window], np.array(pair.type_ids[: self._window], np.int64)
        position = np.arange(len(ids), dtype=np.int64)
        return float(self._graph.run(ids, position=position, token_type=types)[0][0, 0])

    def works(self) -> bool:
        asked = "The museum opened in 1998."
        return (
            self.relevance(asked, f"{asked} It is free.") > 0 > self.relevance(asked, "Buy milk.")
        )


class Nli:
    def __init__(self, folder: Path, threads: int = 0) -> None:
        self._config = read_config(NliConfig, folder / CONFIG, str(folder))
        self._graph = _Graph(folder, threads)
        index = {label: n for n, label in self._config.id2label.items()}
        self._order = [index[label] for label in LABELS]

    def read(self, premise: str, claim: str) -> States | None:
        """None if the pair does not fit the model's window."""
        pair = self._graph.encode(premise, claim)
        if len(pair.ids) > self._config.window:
            return None
        # The tokenizer gives no offsets, but it never joins two words.
        words = (Span(*word.span()) for word in re.finditer(r"\S+", claim))
        spans = [word for word in words for _ in range(self._graph.count(word.of(claim)))]
        own = [n for n, part in enumerate(pair.type_ids) if part == 1][: len(spans)]
        logits, summary, tokens = self._graph.run(
            pair.ids, claim=np.array(own, np.int64), **self._distances(len(pair.ids))
        )
        return States(logits[0, self._order], summary[0], tokens, spans[: len(own)])

    def works(self) -> bool:
        premise = "The museum opened in 1998 and is closed on Mondays."
        known = {0: "The museum opened in 1998.", 2: "The museum is open every day of the week."}
        answers = ((label, self.read(premise, claim)) for label, claim in known.items())
        return all(states and chances(states.logits)[label] >= 0.5 for label, states in answers)

    def _distances(self, length: int) -> dict[str, NDArray[Any]]:
        """Each token pair's row in the position table: exact when near, logarithmic when far."""
        buckets, window = self._config.position_buckets, self._config.window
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


def chances(logits: NDArray[np.float32]) -> list[float]:
    odds = np.exp(logits - logits.max())
    return [float(chance) for chance in odds / odds.sum()]
