import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.hashtags.signals import context, mentions
from boun_ti.hashtags.signals.context import Words, added_words, context_similarity
from boun_ti.hashtags.signals.mentions import find_phrases, mention_similarity
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize
from boun_ti.wikipedia.history.revisions import Change
from tests.hashtags.harbour import PAGES

ARTICLES = [page for page in PAGES if not page.target]
PIECES = "winter storm sea wall marlow race boats blizzard north pier the of gales xyzzy , @storm".split()  # noqa: SIM905
texts = st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join)


def tokens_of(wiki, posts):
    return tokenize(Strings.of(posts), wiki.language)


def counted(wiki, text):
    words = tokens_of(wiki, [text.replace("@storm", "")]).terms(0)
    return Counter(word for word in words if word not in wiki.language.stop_words)


def plain_senses():
    links = Counter((anchor.lower(), target) for page in PAGES for target, anchor in page.links)
    for page in PAGES:
        links[page.title.lower(), page.target or page.title] += mentions.LINKS_FOR_A_TITLE
    links["storm", "Storm (film)"] += mentions.LINKS_FOR_A_LISTING
    return links


def plain_mentions(posts):
    links, scores = plain_senses(), Counter()
    names = {name for name, _ in links}
    for words in map(str.split, posts):
        spans = [
            (a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1) if " ".join(words[a:b]) in names
        ]
        longest = [(a, b) for a, b in spans if not any(c <= a and b <= d and (c, d) != (a, b) for c, d in spans)]
        for phrase in {" ".join(words[a:b]) for a, b in longest}:
            senses = {title: count for (name, title), count in links.items() if name == phrase}
            for title, count in senses.items():
                scores[title] += count / (sum(senses.values()) + mentions.LINKS_TO_NOTHING) / len(posts)
    return scores


@given(st.lists(texts, min_size=1, max_size=5))
def test_mentions_match_plain_commonness(wiki, posts):
    tokens = tokens_of(wiki, posts)
    phrases = find_phrases(wiki.lexicon, tokens, np.ones(len(tokens.ids), bool))
    scored = mention_similarity(wiki.lexicon, phrases.ids, phrases.shares)
    found = dict(zip(wiki.titles.take(scored.articles).tolist(), scored.scores, strict=True))
    assert found == pytest.approx(dict(plain_mentions(posts)))


@pytest.fixture(scope="module")
def articles(wiki):
    return [counted(wiki, page.lead) for page in ARTICLES]


@given(post=texts, added=texts)
def test_context_matches_a_plain_language_model(wiki, articles, post, added):
    frequencies = Counter(word for article in articles for word in article)
    words = {word: count for word, count in counted(wiki, post).items() if word in frequencies}
    fresh, prior = counted(wiki, added), context.PRIOR_WORDS

    def plain(article, edits):
        divergence = 0
        for word, count in words.items():
            static = (article[word] + prior * frequencies[word] / frequencies.total()) / (article.total() + prior)
            edited = (edits[word] + prior * static) / (edits.total() + prior)
            share = count / sum(words.values())
            divergence += share * math.log(
                share / (context.EDITS_WEIGHT * edited + (1 - context.EDITS_WEIGHT) * static)
            )
        return math.exp(-divergence)

    ours = Words.of(wiki, wiki.vocabulary.find(Strings.of(words)), np.array(list(words.values()), np.int64))
    scores, share_a_term = context_similarity(wiki, ours, np.arange(8), {1: added_words(wiki, [Change("", added)])})
    assert scores == pytest.approx([plain(articles[at], fresh if at == 1 else Counter()) for at in range(8)])
    assert share_a_term.tolist() == [any(word in article for word in words) for article in articles[:8]]


def test_only_new_prose_is_added(wiki):
    change = Change(
        "Snow fell. The [[harbour]] shut.", "The harbour shut. Snow fell, and gales<ref>trophy</ref> came with snow."
    )
    added = added_words(wiki, [change])
    assert dict(zip(wiki.vocabulary.strings.take(added.terms).tolist(), added.counts, strict=True)) == {
        "snow": 1,
        "gales": 1,
    }
