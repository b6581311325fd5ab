import math
import random
from collections import Counter

import numpy as np

from boun_ti.text.tokens import UNCOUNTED
from boun_ti.topics.evidence import sections
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.timeline import rank_timeline

WORDS = "flood floods rain river levee sandbags pumps claim carpet premium the chess pawn mill snow zzz"


def plainly_matched(links, article, posts):
    index, said, forms = links.index, Counter(), {}
    terms = links.terms(links.wordings[posts])
    for term, weight in zip(terms.terms.tolist(), terms.weights.tolist(), strict=True):
        said[term] += 8 * weight
    found = index.passages.sections(np.array([article]))
    rows = [found.tokens.take(np.array([section])) for section in range(len(found.headings))]
    counts = [Counter(index.names.heads_of(row.ids)[row.flags & UNCOUNTED == 0].tolist()) for row in rows]
    by_family, by_section = Counter(), Counter()
    for term in sorted(said, key=lambda term: (-said[term], term)):
        family = index.names.heads_of(np.array([term], np.uint32)).item()
        idf, whole = float(index.idf[family]), sum(count[family] for count in counts)
        if whole * idf > 0:
            forms.setdefault(family, index.vocabulary.strings[term])
            by_family[family] += math.trunc(said[term] * (whole * idf**2) * 1000)
            for section, count in enumerate(counts):
                damping = 1.2 * (0.25 + 0.75 * len(rows[section].ids) * len(rows) / len(found.tokens.ids))
                by_section[section] += math.trunc(said[term] * idf * count[family] / (count[family] + damping) * 1000)
    leading = [forms[family] for family in sorted(forms, key=lambda family: (-by_family[family], family))]
    best = max(sorted(by_section), key=by_section.get, default=None)
    return leading[: sections.TERMS], None if best is None else found.headings[best] or sections.LEAD


def test_terms_and_sections_agree_with_plain_loops(valley, monkeypatch):
    monkeypatch.setattr(sections, "ARTICLES_A_STEP", 3)
    chance = random.Random(0)
    words = WORDS.split()
    texts = [" ".join(chance.sample(words, chance.randint(1, 6))) for _ in range(60)]
    links = rank_timeline(valley, texts, TopicOptions()).links()
    articles = np.array([chance.choice([0, chance.randrange(len(valley))]) for _ in range(80)])
    read = [np.array(chance.sample(range(60), chance.randint(0, 4)), np.int64) for _ in articles]
    posts = {"cell": np.repeat(np.arange(80), list(map(len, read))), "post": np.concatenate(read)}
    terms, headings = sections.match_sections(links, articles, posts, None)
    assert list(zip(terms, headings, strict=True)) == [
        plainly_matched(links, *cell) for cell in zip(articles, read, strict=True)
    ]
    assert set(headings) == {None, sections.LEAD, "Defence", "Insurance"}
