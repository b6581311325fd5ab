"""How right the links, lists, shares and flags are, each input under a model that was fitted without it."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.accuracy.events import TOP, score_lists, score_shares
from benchmarks.accuracy.fitting import fit_model
from benchmarks.accuracy.lessons import FOLDS, SETS_OF_EVENTS, Data, parser_of
from benchmarks.accuracy.peers import bm25, link_and_count
from benchmarks.accuracy.post_sets import VARIANTS, Posts
from benchmarks.timing import report
from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.loading import read_corpus
from boun_ti.corpus.periods import cut_into_periods
from boun_ti.hashtags.annotate import annotate_hashtags
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.articles import Articles
from boun_ti.linking.linker import Linker
from boun_ti.linking.links import Links
from boun_ti.linking.model.forests import Model, fitted_model, load_model, save_model
from boun_ti.linking.periods import LinkedPeriod, Period
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.rank import rank_sets, ranked_frame
from boun_ti.topics.timeline import RankedTimeline

# The least and the most that each figure should be, on the whole wiki.
EVENT_TARGETS = {
    "precision@5": (0.93, None),
    "precision@10": (0.88, None),
    "recall": (0.75, None),
    "news": (0.55, None),
    "wrong sense": (None, 0.04),
    "unjudged": (None, None),
    "shares near": (0.8, None),
    "large namesakes": (None, 0.05),
}
PEERS = {"BM25": bm25, "commonest sense": link_and_count}
CHATTER_SIZES, CHATTER_SETS = (5, 10, 50, 200, 2000), 60


def linked(index: StoredIndex, corpus: Corpus, model: Model, posts: Posts | None = None) -> Links:
    """Link a corpus, or some of its posts as an input of their own."""
    periods = (Period.of(index, corpus, own) for own in (cut_into_periods(corpus) if posts is None else [posts]))
    return Links(
        Articles(index), corpus, model, (LinkedPeriod.of(period, Linker(period.pool, model)) for period in periods)
    )


def ranked_alone(
    index: StoredIndex, corpus: Corpus, model: Model, posts: Posts, method: str = "default"
) -> pl.DataFrame:
    return ranked_frame(
        rank_sets(index, corpus, [posts], TopicOptions(method=method), lambda: linked(index, corpus, model, posts))
    )


def score_events(
    data: Data, models: Sequence[Model], index: StoredIndex, show: bool = False
) -> tuple[dict[str, float], pl.DataFrame]:
    """Return the mean of the events' figures, and each listed row's confidence and whether it is right."""
    figures, rows = [], []
    for event in data.events:
        links = linked(index, event.posts.corpus, models[data.folds[event.name]])
        timeline = RankedTimeline.of(index, event.posts, event.options, links=lambda links=links: links)
        scored, (shares, notes) = score_lists(event, index, timeline.rows), score_shares(event, timeline)
        figures.append(scored.figures | shares)
        rows.append(scored.rows)
        if show:
            print(f"\n{event.name}: {in_words(figures[-1])}", *scored.lines, f"Shares: {'; '.join(notes)}", sep="\n")
    return mean_of(figures), pl.concat(rows)


def mean_of(figures: list[dict[str, float]]) -> dict[str, float]:
    return {name: float(np.nanmean([one[name] for one in figures])) for name in figures[0]}


def report_peers_on_events(data: Data) -> None:
    """Fewer of a peer's titles were judged than of ours, so read its precision beside `unjudged`."""
    index, figures = data.indexes["whole"], defaultdict(list)
    for event in data.events:
        cosine = RankedTimeline.of(index, event.posts, replace(event.options, method="cosine"))
        ranked = {"cosine": cosine.rows}
        for name, peer in PEERS.items():
            lists = enumerate(peer(index, event.posts.corpus, list(event.posts), TOP))
            rows = [(window, index.titles[article], None) for window, own in lists for article in own]
            ranked[name] = pl.DataFrame(rows, ["window", "title", "confidence"], orient="row")
        for name, rows in ranked.items():
            figures[name].append(score_lists(event, index, rows).figures)
    for name, own in figures.items():
        print(f"events by {name}: {in_words(mean_of(own))}")


def report_events(data: Data, models: Sequence[Model], show: bool) -> None:
    figures, rows = score_events(data, models, data.indexes["whole"], show)
    for name, (least, most) in EVENT_TARGETS.items():
        report(f"events: {name}", figures[name], "", at_least=least, at_most=most)
    for level in 0.6, 0.8, 0.95:
        near = rows.filter((pl.col("confidence") - level).abs() <= 0.05)["is_right"]
        report(f"rows of confidence near {level}: right", near.mean(), "", note=f"{len(near)} rows")
    figures = score_events(data, models, data.indexes["simple"])[0]
    report("events without links: precision@10", figures["precision@10"], "", at_least=0.85, note=in_words(figures))


def report_links(data: Data, models: Sequence[Model]) -> None:
    index = data.indexes["whole"]
    scores = {one.name: one.score(linked(index, one.corpus, models[data.folds[one.name]])) for one in data.linked}
    note = "; ".join(f"{name}: {in_words(figures)}" for name, figures in scores.items())
    report(
        "F1 of links against people's", np.mean([one["F1"] for one in scores.values()]), "", at_least=0.66, note=note
    )


def report_sets(data: Data, models: Sequence[Model], name: str) -> None:
    judged, index = data.judged, data.indexes[name]
    cases = [case for case in judged.cases(draws=1) if judged.accepted(index)[case.subject]]
    sets = [case.posts for case in cases]
    rows = {
        method: [
            ranked_alone(index, judged.corpus, models[data.folds[judged.names[case.subject]]], case.posts, method)
            for case in cases
        ]
        for method in ("default", "cosine", "paper")
    }
    lists = {method: [one["article"].to_list() for one in ranked] for method, ranked in rows.items()}
    lists |= {name: peer(index, judged.corpus, sets, 5) for name, peer in PEERS.items()}
    variants = np.array([case.variant for case in cases])
    print(
        f"\n{f'sets on {name}: first / top 5':<30}"
        + "".join(f"{f'{one} ({(variants == one).sum()})':<24}" for one in VARIANTS)
    )
    for method, listed in lists.items():
        hits = np.array(
            [
                [bool(judged.accepted(index)[case.subject] & set(own[:top])) for top in (1, 5)]
                for case, own in zip(cases, listed, strict=True)
            ]
        )
        print(
            f"{method:<30}"
            + "".join(f"{'{:.3f} / {:.3f}'.format(*hits[variants == one].mean(axis=0)):<24}" for one in VARIANTS)
        )
    is_clear = np.array([one["clear"].any() for one in rows["default"]])
    print(f"{'clear':<30}" + "".join(f"{is_clear[variants == one].mean():<24.2f}" for one in VARIANTS))


def report_chatter(data: Data, models: Sequence[Model]) -> None:
    judged, random = data.judged, np.random.default_rng(1)
    for size in CHATTER_SIZES:
        drawn = (random.choice(judged.background, size, replace=False) for _ in range(CHATTER_SETS))
        clear = [ranked_alone(data.indexes["whole"], judged.corpus, models[0], posts)["clear"].any() for posts in drawn]
        report(f"sets of {size} background posts that are not clear", 1 - np.mean(clear), "", at_least=0.9)


def report_hashtags(data: Data, models: Sequence[Model], name: str) -> None:
    index, lines = data.indexes[name], (data.folder / "judged" / "hashtags.jsonl").read_text("utf-8").splitlines()
    accepted = {
        one["hashtag"]: set(index.find_titles(one["accepted"]).tolist()) - {-1} for one in map(json.loads, lines)
    }
    options = HashtagOptions(tag=[tag for tag, articles in accepted.items() if articles])
    corpus = read_corpus(data.folder / "posts" / "events" / "crises-2012-2013.jsonl.gz", options, index.language)
    links = linked(index, corpus, models[data.folds[SETS_OF_EVENTS["crisislex"]]])
    firsts = annotate_hashtags(index, corpus, options, links).rows.unique("hashtag", keep="first", maintain_order=True)
    wrong = {
        tag: title
        for tag, title in firsts.select("hashtag", "title").iter_rows()
        if index.find_titles([title])[0] not in accepted[tag]
    }
    report(f"hashtags on {name}", len(firsts) - len(wrong), f"of {len(options.tags)}", note=str(wrong))


def report_across_indexes(data: Data, unseen: Model) -> None:
    """Both models have seen the events, so any gap comes from the index."""
    for name, model in ("with", fitted_model()), ("without", unseen):
        figures = score_events(data, [model] * FOLDS, data.indexes["whole"])[0]
        print(f"On the whole wiki, fitted {name} it: {in_words(figures)}")


def held_out_models(data: Data, folder: Path, refit: bool) -> list[Model]:
    """Return a model without each fold, and then one that has never seen the whole wiki."""
    paths = [folder / f"without-{part}.npz" for part in (*range(FOLDS), "whole")]
    if refit or not all(path.exists() for path in paths):
        lessons = list(data.lessons())
        for fold in range(FOLDS):
            save_model(fit_model([lesson for lesson in lessons if lesson.fold != fold]), paths[fold])
        save_model(fit_model([one for one in lessons if one.teachers[0].index is not data.indexes["whole"]]), paths[-1])
    return list(map(load_model, paths))


def in_words(figures: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in figures.items())


def main() -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--keep-models", action="store_true", help="use the models that the last run fitted")
    parser.add_argument("--show", action="store_true", help="print each window's rows and missed subjects")
    given = parser.parse_args()
    data = Data(given.data, given.folder)
    *models, unseen = held_out_models(data, given.folder, not given.keep_models)
    report_events(data, models, given.show)
    report_peers_on_events(data)
    report_links(data, models)
    report_across_indexes(data, unseen)
    report_chatter(data, models)
    for name in "whole", "sample":
        report_hashtags(data, models, name)
        report_sets(data, models, name)


if __name__ == "__main__":
    main()
