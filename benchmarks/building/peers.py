"""What a capable user would script to get from a dump to tf-idf vectors on disk. Each prints its number of articles."""

import json
import subprocess
import sys
from pathlib import Path


def wikiextractor(dump: str, out: Path) -> int:
    import numpy as np
    import scipy.sparse
    from sklearn.feature_extraction.text import TfidfVectorizer

    # Its quickest way: one pass, and no templates to expand.
    options = ["--json", "--no-templates", "--quiet", "--processes", "1", "--bytes", "100M", "--output", out / "text"]
    subprocess.run([sys.executable, "-m", "wikiextractor.WikiExtractor", dump, *options], check=True)

    def texts():
        for path in sorted(out.glob("text/*/*")):
            with path.open(encoding="utf-8") as lines:
                yield from filter(None, (json.loads(line)["text"] for line in lines))

    vectors = TfidfVectorizer(stop_words="english", dtype=np.float32).fit_transform(texts())
    scipy.sparse.save_npz(out / "vectors", vectors, compressed=False)
    return vectors.shape[0]


def gensim(dump: str, out: Path) -> int:
    import scipy.sparse
    from gensim.corpora import Dictionary, WikiCorpus
    from gensim.matutils import corpus2csc
    from gensim.models import TfidfModel

    # One pass over the dump, where gensim's own make_wikicorpus takes two.
    dictionary = Dictionary()
    texts = WikiCorpus(dump, processes=1, dictionary=dictionary).get_texts()
    counts = [dictionary.doc2bow(text, allow_update=True) for text in texts]
    vectors = corpus2csc(TfidfModel(dictionary=dictionary)[counts], len(dictionary), "float32")
    scipy.sparse.save_npz(out / "vectors", vectors, compressed=False)
    return len(counts)


if __name__ == "__main__":
    peer, dump, out = sys.argv[1:]
    Path(out).mkdir()
    print({"wikiextractor": wikiextractor, "gensim": gensim}[peer](dump, Path(out)))
