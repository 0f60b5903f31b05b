"""A real chat server: llama.cpp with SmolLM2-135M. It proves plumbing, and never accuracy."""

import json
import re
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  Teaches NumPy the bfloat16 that the weights are stored in.
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from support import require

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
_Q8 = gguf.GGMLQuantizationType.Q8_0


@contextmanager
def llama_server(folder):
    """Gives its address."""
    program = require("llama-server")
    model = folder / "smollm2.gguf"
    files = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
    # File by file, as dac does: a mirror of the hub may not list a repository.
    [source] = {Path(hf_hub_download(REPOSITORY, name)).parent for name in files}
    convert(source, model)
    options = "--host 127.0.0.1 --port 0 --no-webui --offline --threads 1 --parallel 1"
    # Without a penalty, so small a model repeats itself until it is cut off.
    options += " --ctx-size 4096 --predict 300 --repeat-penalty 1.3"
    command = [program, "--model", model, *options.split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, errors="replace") as process:
        try:
            url = _address(process.stderr)
            threading.Thread(target=process.stderr.read, daemon=True).start()
            yield f"{url}/v1"
        finally:
            process.kill()


def _address(log):
    seen = []
    for line in log:
        if listening := re.search(r"listening on (http://127\.0\.0\.1:\d+)", line):
            return listening[1]
        seen.append(line)
    raise AssertionError("llama-server ended:\n" + "".join(seen[-20:]))


def convert(source, target):
    """From the makers' checkpoint straight to 8-bit GGUF. llama.cpp's converter needs PyTorch."""
    config = _json(source / "config.json")
    writer = gguf.GGUFWriter(target, "llama")
    for add, key in {
        writer.add_context_length: "max_position_embeddings",
        writer.add_embedding_length: "hidden_size",
        writer.add_feed_forward_length: "intermediate_size",
        writer.add_block_count: "num_hidden_layers",
        writer.add_head_count: "num_attention_heads",
        writer.add_head_count_kv: "num_key_value_heads",
        writer.add_layer_norm_rms_eps: "rms_norm_eps",
        writer.add_rope_freq_base: "rope_theta",
    }.items():
        add(config[key])
    _add_tokenizer(writer, source)
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, stored in load_file(source / "model.safetensors").items():
        weights, module = stored.astype(np.float32), name.removesuffix(".weight")
        if module.endswith(("q_proj", "k_proj")):
            weights = weights[_rotary_order(len(weights), head_size)]
        name = f"{names[module]}.weight"
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, _Q8), raw_dtype=_Q8)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _rotary_order(rows, head_size):
    """The checkpoint rotates row i of a head with row i + half; llama.cpp, with its neighbour."""
    head, row = np.divmod(np.arange(rows), head_size)
    return head * head_size + row // 2 + row % 2 * (head_size // 2)


def _add_tokenizer(writer, source):
    tokenizer = _json(source / "tokenizer.json")
    by_id = {id: token for token, id in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(by_id)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_id[id] for id in range(len(by_id))])
    writer.add_token_types(kinds)
    # The merges, the special tokens and the chat template.
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)


def _json(path):
    return json.loads(path.read_text("utf-8"))
