"""With a made-up model, in which each word has a vector of its own and synonyms share one."""

import json

import numpy as np
import onnx
import pytest

from boun_ti import InputError
from boun_ti.stories.embeddings import open_encoder, remembering


@pytest.fixture(scope="module")
def model(tmp_path_factory, news):
    folder = tmp_path_factory.mktemp("model")
    words = ["[UNK]", "deluge", *sorted({word.strip("#,") for post in news for word in post["text"].split()})]
    vectors = np.random.default_rng(0).normal(size=(len(words), 48)).astype(np.float32)
    vectors[1] = vectors[words.index("flood")]
    graph = onnx.parser.parse_model(
        '<ir_version: 8, opset_import: ["" : 17]> words (int64[texts, tokens] input_ids)'
        " => (float[texts, tokens, 48] states) { states = Gather(vectors, input_ids) }"
    )
    graph.graph.initializer.append(onnx.numpy_helper.from_array(vectors, "vectors"))
    onnx.save(graph, folder / "model.onnx")
    vocabulary = {"type": "WordLevel", "vocab": {word: at for at, word in enumerate(words)}, "unk_token": "[UNK]"}
    described = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": vocabulary}
    (folder / "tokenizer.json").write_text(json.dumps(described))
    return folder


def test_a_vector_is_the_mean_of_its_words_whatever_its_batch(model):
    texts = ["flood", "river", "RT @someone: deluge #river https://a.b/c", ""]
    flood, river, both, _ = open_encoder(model).encode(texts, threads=2)
    assert both == pytest.approx((flood + river) / 2)


def test_stories_use_the_model(index, news, model):
    stories = index.stories(news, embeddings=model)
    assert stories.tables.groups.graph.meanings.rows.shape[1] == 48
    leading = [tags[0] for tags in stories.to_polars()["hashtags"] if len(tags)]
    assert leading == ["floodwatch", "savebooks", "sunpower"]
    assert index.stories([], embeddings=model).to_pandas().empty


def test_a_folder_that_holds_no_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="lacks one"):
        open_encoder(tmp_path)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(InputError, match="not a sentence model"):
        open_encoder(tmp_path)


def test_only_texts_that_were_forgotten_are_encoded_again():
    asked = []
    encode = remembering(lambda texts: asked.append(texts) or np.array([[len(text)] for text in texts]), 2)
    assert [encode(texts).ravel().tolist() for texts in (["a", "bb"], ["ccc", "a"], ["a", "bb"])] == [
        [1, 2],
        [3, 1],
        [1, 2],
    ]
    assert asked == [["a", "bb"], ["ccc"], ["bb"]]
