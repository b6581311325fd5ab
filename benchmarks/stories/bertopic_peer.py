"""BERTopic's defaults on lists of texts, as JSON from standard input to standard output. It needs only `bertopic`."""

import json
import sys
import time
from contextlib import redirect_stdout

from bertopic import BERTopic
from sentence_transformers import SentenceTransformer

days, answers = json.load(sys.stdin), []
with redirect_stdout(sys.stderr):
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    BERTopic(embedding_model=model).fit(days[0][:500])  # compiles its kernels
    for texts in days:
        start, cpu_start = time.perf_counter(), time.process_time()
        topics, _ = BERTopic(embedding_model=model).fit_transform(texts)
        found = [None if topic < 0 else int(topic) for topic in topics]
        answers.append([time.perf_counter() - start, time.process_time() - cpu_start, found])
json.dump(answers, sys.stdout)
