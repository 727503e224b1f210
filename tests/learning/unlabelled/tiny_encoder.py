"""An ONNX encoder that only looks words up in a table, in which the words of a class lie together."""

import json
from types import SimpleNamespace

import huggingface_hub
import numpy as np

from tests.learning.unlabelled.corpora import WORDS

_FLOAT, _INT64 = 1, 7


def _number(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _number(value >> 7)


def _message(*fields):
    """In Protocol Buffers' encoding, from each field's number and its value."""
    encoded = b""
    for number, value in fields:
        if isinstance(value, int):
            encoded += _number(number << 3) + _number(value)
        else:
            content = value.encode() if isinstance(value, str) else value
            encoded += _number(number << 3 | 2) + _number(len(content)) + content
    return encoded


def _tensor_named(name, kind):
    return _message((1, name), (2, _message((1, _message((1, kind))))))


def write_encoder(folder):
    words = ["[UNK]", *(word for each in WORDS.values() for word in each)]
    classes = [label for label, each in enumerate(WORDS.values()) for _ in each]
    table = np.eye(8)[[7, *classes]] + np.random.default_rng(0).normal(0, 0.1, (len(words), 8))
    weights = _message((1, len(words)), (1, 8), (2, _FLOAT), (8, "table"), (9, table.astype("<f4").tobytes()))
    node = _message((1, "table"), (1, "input_ids"), (2, "states"), (4, "Gather"))
    ends = (11, _tensor_named("input_ids", _INT64)), (12, _tensor_named("states", _FLOAT))
    graph = _message((1, node), (2, "tiny"), (5, weights), *ends)
    folder.mkdir()
    (folder / "model.onnx").write_bytes(_message((1, 8), (7, graph), (8, _message((2, 13)))))
    vocabulary = {"type": "WordLevel", "vocab": {w: n for n, w in enumerate(words)}, "unk_token": "[UNK]"}
    tokenizer = {"version": "1.0", "pre_tokenizer": {"type": "Whitespace"}, "model": vocabulary}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


class Hub:
    def __init__(self, folder, monkeypatch):
        self.asked, self.downloaded, self._folder = [], [], folder
        for name in ("list_repo_files", "hf_hub_download", "try_to_load_from_cache"):
            monkeypatch.setattr(huggingface_hub, name, getattr(self, name))

    def list_repo_files(self, name):
        self.asked.append(name)
        return ["README.md", "model.onnx", "tokenizer.json"]

    def hf_hub_download(self, name, file, dry_run=False, tqdm_class=None):
        if dry_run:
            return SimpleNamespace(file_size=6_000_000)
        with tqdm_class(total=6_000_000) as bar:
            bar.update(6_000_000)
        self.downloaded.append((name, file))
        return str(self._folder / file)

    def try_to_load_from_cache(self, name, file):
        return str(self._folder / file) if (name, file) in self.downloaded else None
