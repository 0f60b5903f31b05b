"""A tiny checkpoint, and a Hugging Face hub on loopback that serves it."""

import contextlib
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from safetensors.numpy import save

NAME = "someone/tiny-nli"
_WIDTH = 256  # Wide enough for the weights to get a file of their own.


def checkpoint(labels=("entailment", "neutral", "contradiction"), dtype="float32", **config):
    """The files of a real one-layer DeBERTa, set by hand: "every" contradicts, all else entails.

    `labels` only names the outputs, so another order makes a model that is wrong.
    """
    usual, alarming = np.resize([1, -1], _WIDTH), np.resize([1, 1, -1, -1], _WIDTH)
    nothing, same = np.zeros((_WIDTH, _WIDTH)), np.eye(_WIDTH)
    layer = "deberta.encoder.layer.0"
    norms = [
        "deberta.embeddings",
        "deberta.encoder",
        f"{layer}.attention.output",
        f"{layer}.output",
    ]
    weights = {f"{name}.LayerNorm": np.ones(_WIDTH) for name in norms} | {
        f"{layer}.attention.self.query_proj": nothing,
        f"{layer}.attention.self.key_proj": nothing,
        f"{layer}.attention.self.value_proj": np.outer(alarming, alarming) * 200 / _WIDTH,
        f"{layer}.attention.output.dense": same,
        f"{layer}.intermediate.dense": nothing,
        f"{layer}.output.dense": nothing,
        "pooler.dense": same,
        "classifier": np.array([usual, 0 * usual, alarming]) / 16,
    }
    tensors = {f"{name}.weight": weight for name, weight in weights.items()}
    tensors |= {f"{name}.bias": np.zeros(len(weight)) for name, weight in weights.items()}
    tensors["deberta.embeddings.word_embeddings.weight"] = np.array([usual, alarming])
    tensors["deberta.encoder.rel_embeddings.weight"] = np.zeros((16, _WIDTH))
    config = {
        "model_type": "deberta-v2", "hidden_act": "gelu", "norm_rel_ebd": "layer_norm",
        "position_biased_input": False, "share_att_key": True, "hidden_size": _WIDTH,
        "num_attention_heads": 2, "num_hidden_layers": 1, "layer_norm_eps": 1e-7,
        "position_buckets": 8, "max_position_embeddings": 64, "id2label": dict(enumerate(labels)),
    } | config  # fmt: skip
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": {"?": 0, "every": 1}, "unk_token": "?"},
    }
    return {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "model.safetensors": save({name: t.astype(dtype) for name, t in tensors.items()}),
    }


class Hub(ThreadingHTTPServer):
    """While `fault` is "cut" or "stall", only half of the weights arrive."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = checkpoint()
        self.fault = None
        self.requests = []
        self.halfway = threading.Event()
        self.go_on = threading.Event()

    def downloads(self, file="model.safetensors"):
        return self.requests.count(("GET", file))

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.go_on.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        file = self.path.rpartition("/")[2]
        self.server.requests.append((self.command, file))
        known = self.path.startswith(f"/{NAME}/resolve/")
        data = self.server.files.get(file, b"") if known else b""
        self.send_response(200 if data else 404)
        if not data:
            self.send_header("X-Error-Code", "EntryNotFound" if known else "RepoNotFound")
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return data

    def do_GET(self):
        data, hub = self.do_HEAD(), self.server
        with contextlib.suppress(ConnectionError):
            self.wfile.write(data[: len(data) // 2])
            if hub.fault and self.path.endswith(".safetensors"):
                hub.halfway.set()
                if hub.fault == "cut":
                    return
                hub.go_on.wait()
            self.wfile.write(data[len(data) // 2 :])

    def log_message(self, *_):
        pass
