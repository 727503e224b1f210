"""An optional sentence encoder, run by ONNX Runtime. Texts stay on this machine."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from hashlib import blake2b, file_digest

import numpy as np
from numpy.typing import NDArray

from baca_gui.errors import BacaError, lacks_memory
from baca_gui.learning.unlabelled.encoder_files import EncoderFiles, at_hand, library
from baca_gui.learning.unlabelled.vector_store import store, stored
from baca_gui.progress import SILENT, Progress
from baca_gui.threads import map_threads

MAX_TOKENS = 256
MAX_CHARACTERS = 12 * MAX_TOKENS
_STEP = 8


def encode(name: str, texts: Sequence[str], progress: Progress = SILENT) -> NDArray[np.float32]:
    """A unit vector for each text. Those of a cancelled run are kept too. It never downloads."""
    files = at_hand(name)
    if files is None:
        raise BacaError(f'The encoder "{name}" is not on this computer: choose it again in Settings.')
    encoder = _loaded(files)
    keys = [blake2b(_readable(text).encode(), digest_size=16, key=encoder.digest).digest() for text in texts]
    known = {key: vector for key, vector in stored(keys).items() if len(vector) == encoder.size}
    missing = list({key: text for key, text in zip(keys, texts, strict=True) if key not in known}.items())
    fresh: dict[bytes, bytes] = {}
    try:
        for start in range(0, len(missing), _STEP):
            progress.report("Encoding documents", start / len(missing))
            step = dict(missing[start : start + _STEP])
            fresh.update(zip(step, map_threads(encoder.vector, list(step.values())), strict=True))
    finally:
        store(fresh)
    known |= fresh
    vectors = np.frombuffer(b"".join(map(known.__getitem__, keys)), "<f2")
    return vectors.reshape(len(keys), encoder.size // 2).astype(np.float32)


def _readable(text: str) -> str:
    return text[:MAX_CHARACTERS].encode(errors="replace").decode()


class _Encoder:
    def __init__(self, files: EncoderFiles) -> None:
        runtime, tokenizers = library("onnxruntime"), library("tokenizers")
        runtime.disable_telemetry_events()
        options = runtime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self._folder = files.tokenizer.parent
        with self._refusing():
            tokenizer = tokenizers.Tokenizer.from_file(str(files.tokenizer))
            tokenizer.truncation, tokenizer.padding = tokenizers.Truncation(MAX_TOKENS), None
            self._tokenizer = tokenizer.compile()
            self._session = runtime.InferenceSession(files.network, options, ["CPUExecutionProvider"])
            self._inputs = [each.name for each in self._session.get_inputs()]
            with files.network.open("rb") as network:
                digest = file_digest(network, lambda: blake2b(files.tokenizer.read_bytes()))
        self.digest, self.size = digest.digest(), len(self.vector("a"))

    def vector(self, text: str) -> bytes:
        """One text at a time: in a quantised network, the texts of a batch change each other's vectors."""
        with self._refusing():
            ids = np.array([self._tokenizer.encode(_readable(text)).ids or [0]], np.int64)
            given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            output = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
            vector = np.atleast_2d(output).mean(axis=0)
            return np.asarray(vector / (np.linalg.norm(vector) or 1), "<f2").tobytes()

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        # ONNX Runtime's errors have no base class of their own.
        try:
            yield
        except Exception as error:
            if lacks_memory(error):
                raise
            raise BacaError(
                f'The files in "{self._folder}" are damaged, or are not those of a sentence encoder: '
                "choose another encoder."
            ) from error


_loaded = lru_cache(maxsize=2)(_Encoder)
