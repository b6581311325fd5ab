import itertools
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.measurement.judges.judgements import Judgements
from boun_ti.measurement.judges.measures import evaluate
from boun_ti.measurement.judges.paper_tables import paper_tables


def ranked(post_set, titles, method="cosine", mu=None):
    return [(post_set, method, mu, rank, title) for rank, title in enumerate(titles, 1)]


def said(judge, post_set, yes="", no=""):
    return [(post_set, title, judge, title in yes) for title in yes + no]


def measured(rankings, labels):
    rows = evaluate(Judgements.of(rankings, labels)).iter_rows(named=True)
    return {(row["method"], row["mu"], row["top"]): row for row in rows}


def test_precision_is_the_mean_over_sets():
    rankings = ranked("s", "ABCDEFGHIJ") + ranked("t", "ABCDEFGHIJ")
    rows = measured(rankings, said("ada", "s", "ACDH", "BEFGIJ") + said("ada", "t", "BC", "ADEFGHIJ"))
    assert [rows["cosine", None, top]["precision"] for top in (1, 5, 10)] == pytest.approx(
        [(1 + 0) / 2, (3 / 5 + 2 / 5) / 2, (4 / 10 + 2 / 10) / 2]
    )


def test_average_precision_divides_by_every_accepted_title_in_the_pool():
    rankings = ranked("s", "ABCDE") + ranked("s", "ZA", "paper", 20)
    rows = measured(rankings, said("ada", "s", "ACZ", "BDE"))
    assert rows["cosine", None, 10]["map"] == pytest.approx((1 / 1 + 2 / 3) / 3)
    assert rows["paper", 20, 10]["map"] == pytest.approx((1 / 1 + 2 / 2) / 3)


def test_a_set_with_nothing_relevant_scores_zero():
    rows = measured(ranked("s", "AB") + ranked("t", "AB"), said("ada", "s", "AB") + said("ada", "t", no="AB"))
    assert rows["cosine", None, 10]["map"] == 0.5


def test_unjudged_titles_are_counted_and_not_taken_as_wrong():
    rows = measured(ranked("s", "ABCDE") + ranked("never opened", "ABCDE"), said("ada", "s", "BE", "D"))
    top = rows["cosine", None, 5]
    assert (top["sets"], top["judged"], top["unjudged"]) == (1, 3, 2)
    assert top["precision"] == pytest.approx(2 / 3)
    assert top["map"] == pytest.approx((1 / 1 + 2 / 3) / 2)
    assert (rows["cosine", None, 1]["precision"], rows["cosine", None, 1]["unjudged"]) == (None, 1)


def test_a_set_weighs_the_same_however_many_judged_it():
    labels = said("ada", "s", "A") + said("bo", "s", no="A") + said("ada", "t", "A")
    assert measured(ranked("s", "A") + ranked("t", "A"), labels)["cosine", None, 1]["precision"] == 0.75


def test_agreement_of_two_judges():
    # Both say yes to 4 and no to 3; Ada alone accepts 2, and Bo alone 1.
    labels = said("ada", "s", "ABCDEF", "GHIJ") + said("bo", "s", "ABCDG", "EFHIJ")
    top = measured(ranked("s", "ABCDEFGHIJ"), labels)["cosine", None, 10]
    by_chance = 0.6 * 0.5 + 0.4 * 0.5
    assert top["f1"] == pytest.approx(2 * 4 / (2 * 4 + 2 + 1))
    assert top["kappa"] == pytest.approx((0.7 - by_chance) / (1 - by_chance))
    assert top["judged_twice"] == 10


def test_judges_who_only_ever_say_yes_have_an_f1_but_no_kappa():
    top = measured(ranked("s", "AB"), said("ada", "s", "AB") + said("bo", "s", "AB"))["cosine", None, 5]
    assert (top["f1"], top["kappa"]) == (1, None)


@given(
    st.dictionaries(st.tuples(st.sampled_from("st"), st.sampled_from("ABCDEF"), st.sampled_from("xyz")), st.booleans())
)
def test_measures_match_plain_loops(answers):
    answers = {("s", "A", "x"): True} | answers
    top = measured(ranked("s", "ABCDEF") + ranked("t", "ABCDEF"), [(*key, yes) for key, yes in answers.items()])
    top = top["cosine", None, 5]
    precisions, f1s = [], []
    for post_set in "st":
        lists = [[answers[key] for title in "ABCDE" if (key := (post_set, title, judge)) in answers] for judge in "xyz"]
        if any(lists):
            precisions.append(statistics.mean(statistics.mean(each) for each in lists if each))
    for one, other in itertools.combinations("xyz", 2):
        items = [item for item in itertools.product("st", "ABCDE") if {(*item, one), (*item, other)} <= set(answers)]
        pairs = [(answers[*item, one], answers[*item, other]) for item in items]
        if any(map(any, pairs)):
            f1s.append(2 * sum(map(all, pairs)) / sum(map(sum, pairs)))
    assert top["precision"] == pytest.approx(statistics.mean(precisions))
    assert top["f1"] == (pytest.approx(statistics.mean(f1s)) if f1s else None)


def test_the_papers_tables_have_a_column_for_each_mu_in_order():
    rankings = ranked("s", "AB", "paper", 100) + ranked("s", "BA", "paper", 20)
    labels = said("ada", "s", "A", "B") + said("bo", "s", "AB")
    table_2, _, table_3, _, _ = paper_tables(evaluate(Judgements.of(rankings, labels))).values()
    assert table_2.columns[1:] == ["paper μ=20", "paper μ=100"]
    assert table_2.rows() == [("top 1", "0.50", "1.00"), ("top 5", "0.75", "0.75"), ("top 10", "0.75", "0.75")]
    assert table_3.rows()[:2] == [("top 1", "0.00", "1.00"), ("top 5", "0.67", "0.67")]


def test_one_judge_gives_no_table_of_agreement():
    tables = paper_tables(evaluate(Judgements.of(ranked("s", "A"), said("ada", "s", "A"))))
    assert not any("Agreement" in caption for caption in tables)
