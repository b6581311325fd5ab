"""Made-up wikis whose articles each name five others."""

import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from boun_ti import Index, open_index
from boun_ti.corpus.loading import read_corpus
from boun_ti.index.build.pipeline import BuildOptions, build_from_shards
from boun_ti.linking import linker, self_measure
from boun_ti.linking.model.forests import fitted_model
from boun_ti.linking.periods import Period
from boun_ti.posts.options import ReadOptions
from boun_ti.text.languages import language
from tests.index.wikis import RIVER, SITE, Page, index_of, shards_of

NAMES = ["".join(letters).title() for letters in product("bdgkp", "aio", "lmr", "aio", "tvz", ["en", "is"])]


def wiki(folder, anchor_of):
    draw, pages = random.Random(0), []
    for title in NAMES:
        links = [(target, anchor_of(title, target)) for target in draw.sample(sorted(set(NAMES) - {title}), 5)]
        text = " ".join(f"The road from the town of {title} leads on to {anchor} by the river." for _, anchor in links)
        pages.append(Page(title, text, links=tuple(links)))
    site = replace(SITE, language=language("qaa"))
    return open_index(build_from_shards(site, shards_of(pages, len(pages)), folder, BuildOptions()))


def test_links_that_spell_out_their_titles_are_found_again(tmp_path):
    facts = wiki(tmp_path / "wiki", lambda _, target: target).info()
    assert facts["hidden_links"] == 5 * (len(NAMES) // 10)
    assert facts["link_precision"] > 0.9 and facts["link_recall"] > 0.8


def test_a_hidden_link_cannot_vouch_for_itself(tmp_path, monkeypatch):
    for bar in "WORTH_READING", "WORTH_WEIGHING", "LEAST_CONFIDENCE":
        monkeypatch.setattr(linker, bar, 0)
    index = wiki(tmp_path / "wiki", lambda title, target: f"Q{title}x{target}"[::-1].title())
    assert index.info()["link_recall"] == 0
    monkeypatch.setattr(self_measure, "_anchors_of", lambda *_: np.empty(0, np.int64))
    assert index.info()["link_recall"] == 1


def test_link_rates_are_unknown_in_a_wiki_of_few_links(tmp_path):
    def rates(index):
        corpus = read_corpus([f"an otter in {NAMES[0]}"], ReadOptions(), index.language)
        signals = linker.Linker(Period.of(index, corpus, np.arange(1)).pool, fitted_model()).prior.signals
        return signals.values("link_rate", np.arange(signals.rows))

    assert np.isnan(rates(index_of(RIVER, tmp_path / "few"))).tolist() == [True]
    assert np.isnan(rates(wiki(tmp_path / "many", lambda _, target: target).stored)).tolist() == [False]


def test_a_wiki_of_few_links_gives_no_figures(tmp_path):
    facts = Index(index_of(RIVER, tmp_path / "wiki")).info()
    assert (facts["hidden_links"], facts["link_precision"], facts["link_recall"]) == (0, None, None)


@pytest.mark.parametrize(("name", "post", "title"), [("vep", "Moskv om sur'", "Moskv"), ("gan", "我到南昌去", "南昌")])
def test_the_command_measures_a_real_wiki(shared, command, tmp_path, name, post, title):
    (dump,) = (shared / "wikipedia" / "languages").glob(f"{name}wiki-*")
    assert "links hidden" in command("index", dump, "--out", tmp_path / "wiki")[2]
    facts = dict(line.split(None, 1) for line in command("info", tmp_path / "wiki")[1].splitlines())
    assert float(facts["link_precision"]) > 0.5 and float(facts["link_recall"]) > 0.5
    assert title in open_index(tmp_path / "wiki").links([post])["title"].tolist()
