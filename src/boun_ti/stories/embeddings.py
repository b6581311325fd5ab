"""Sentence vectors from an ONNX model, for those who ask for one."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boun_ti.errors import DownloadError, InputError, needs_extra
from boun_ti.files import PathLike
from boun_ti.jobs import Workers

Encode = Callable[[list[str]], NDArray[np.float32]]

TOKENIZER, NETWORKS = "tokenizer.json", ("onnx/model.onnx", "model.onnx")
MOST_TOKENS, TEXTS_A_BATCH = 96, 32
_NO_MEANING = re.compile(r"^(RT @\w+:? *)+|https?://\S+|@\w+|#")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class Encoder:
    """A text's vector is the mean of its tokens' vectors."""

    def __init__(self, tokenizer: Path, network: Path) -> None:
        with needs_extra("embeddings", "--embeddings"):
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

        settings = onnxruntime.SessionOptions()
        # Threads share out batches, not sums, so their number changes no vector.
        settings.intra_op_num_threads, settings.log_severity_level = 1, 4
        try:
            described = Tokenizer.from_file(str(tokenizer))
            described.padding, described.truncation = None, Truncation(MOST_TOKENS)
            self._tokenizer = described.compile()
            self._network = onnxruntime.InferenceSession(str(network), settings, ["CPUExecutionProvider"])
            self.width: int = self._run([self._tokenizer.encode("a test").ids]).shape[1]
        except Exception as error:  # Both libraries raise plain Exceptions.
            raise InputError(f"{network} and its tokenizer are not a sentence model that can be run: {error}") from None

    def encode(self, texts: list[str], threads: int | None) -> NDArray[np.float32]:
        rows = [self._tokenizer.encode(_NO_MEANING.sub(" ", text)).ids or [0] for text in texts]
        lengths = np.array(list(map(len, rows)))
        # Texts of one length need no padding.
        alike = (np.flatnonzero(lengths == length) for length in np.unique(lengths))
        batches = [part for places in alike for part in np.array_split(places, -(-len(places) // TEXTS_A_BATCH))]
        vectors = np.empty((len(texts), self.width), np.float32)
        with Workers(threads) as workers:
            done = workers.map(lambda batch: self._run([rows[place] for place in batch]), batches)
            for batch, found in zip(batches, done, strict=True):
                vectors[batch] = found
        return vectors

    def _run(self, rows: list[list[int]]) -> NDArray[np.float32]:
        ids = np.array(rows, np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        found = self._network.run(None, {wanted.name: known[wanted.name] for wanted in self._network.get_inputs()})[0]
        return found.mean(axis=1) if found.ndim == 3 else found


def encoder_for(model: PathLike | None, threads: int | None) -> Encode | None:
    return None if model is None else partial(open_encoder(os.fspath(model)).encode, threads=threads)


def remembering(encode: Encode, most: int) -> Encode:
    """Encode no text twice while it is among the `most` that were last asked for."""
    known: dict[str, NDArray[np.float32]] = {}

    def encode_new(texts: list[str]) -> NDArray[np.float32]:
        new = sorted(set(texts) - known.keys())
        known.update(zip(new, encode(new), strict=True))
        for text in texts:
            known[text] = known.pop(text)
        vectors = np.array([known[text] for text in texts])
        for text in list(known)[:-most]:
            del known[text]
        return vectors

    return encode_new


@lru_cache(1)
def open_encoder(model: str) -> Encoder:
    """Open a model in a folder, or else download the one that has this name on the Hugging Face hub."""
    if not (folder := Path(model).expanduser()).is_dir():
        if not _HUB_NAME.fullmatch(model):
            raise InputError(f"--embeddings takes a folder or a name such as Xenova/all-MiniLM-L6-v2, not {model}.")
        folder = _download(model)
    if not (network := _network_in(folder)):
        raise InputError(f"--embeddings needs {TOKENIZER} and {' or '.join(NETWORKS)}, and {model} lacks one.")
    return Encoder(folder / TOKENIZER, network)


def _network_in(folder: Path) -> Path | None:
    """Return the model's file, if it and its tokenizer are there."""
    networks = (folder / name for name in NETWORKS if (folder / name).is_file() and (folder / TOKENIZER).is_file())
    return next(networks, None)


def _download(name: str) -> Path:
    with needs_extra("embeddings", "--embeddings"):
        from huggingface_hub import snapshot_download

    fetch = partial(snapshot_download, name, allow_patterns=[TOKENIZER, *NETWORKS])
    # A model that is here already is not asked for again, so it cannot change between runs.
    with suppress(OSError, ValueError):
        if _network_in(folder := Path(fetch(local_files_only=True))):
            return folder
    try:
        return Path(fetch())
    except Exception as error:  # The hub's client passes on those of its HTTP library.
        cause = str(error).partition("\n")[0]
        raise DownloadError(f"{name} is no folder, and could not be downloaded: {cause}") from None
