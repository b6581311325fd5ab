"""How right the linker is outside English: hidden links, Weibo, Spanish and Japanese posts, and English as unknown."""

from collections import defaultdict
from pathlib import Path

import polars as pl

import boun_ti
from benchmarks.accuracy.__main__ import in_words, linked, score_events
from benchmarks.accuracy.fitting import fit_model
from benchmarks.accuracy.hidden_links import MEASURED, WIKIS, HiddenWiki
from benchmarks.accuracy.lessons import FOLDS, Data, parser_of
from benchmarks.accuracy.wiki_lessons import wiki_lessons
from boun_ti.index.storage.manifest import MANIFEST
from boun_ti.linking.model.forests import CASED, UNCASED, fitted_model, model_name
from boun_ti.linking.self_measure import measure_links

THRESHOLDS = [step / 20 for step in range(1, 15)]
EXCERPTS = {"es": "eswiki-leads.jsonl.xz", "ja": "jawiki-oldest.jsonl.xz", "zh": "zhwiki-leads.jsonl.xz"}


def report_hidden_links(data: Path, folder: Path) -> None:
    for name in WIKIS:
        wiki = HiddenWiki(data, name, MEASURED, folder)
        found = wiki.found_by(linked(wiki.index, wiki.corpus, fitted_model(model_name(wiki.index))))
        baselines = [
            wiki.scores({(row, target) for row, _, target in own}) for own in wiki.commonest_senses(THRESHOLDS)
        ]
        print(f"\n{name}: {len(wiki.links):,} hidden links in {len(wiki.sentences):,} sentences")
        for unit, own, others in zip(
            ("sentence", "article"), wiki.scores(found), zip(*baselines, strict=True), strict=True
        ):
            print(f"  by {unit}: {own}. The commonest sense at its best: {max(others, key=lambda score: score.f1)}")
        print(f"  {measure_links(wiki.index)}")


def report_posts(data: Path, folder: Path) -> None:
    def opened(code: str) -> boun_ti.Index:
        if (folder / code / MANIFEST).exists():
            return boun_ti.open_index(folder / code)
        return boun_ti.build_index(data / "wikipedia" / "languages" / EXCERPTS[code], folder / code)

    weibo, posts = defaultdict(list), data / "posts" / "languages"
    for text, subject in pl.read_ndjson(posts / "zh-weibo-2016.jsonl.gz").select("text", "topic").iter_rows():
        weibo[subject].append(text)
    japanese = pl.read_csv(Path(__file__).with_name("japanese.tsv"), separator="\t").rows_by_key("title", named=False)
    for code, top, sets in (
        ("zh", 5, weibo),
        ("ja", 3, {title: [text for (text,) in rows] for title, rows in japanese.items()}),
        ("es", 10, {"Catalonia": posts / "es-catalonia-2019.jsonl.gz"}),
    ):
        index = opened(code)
        print()
        for subject, own in sets.items():
            print(f"{subject}:", "; ".join(f"{row.title} {row.confidence:.2f}" for row in index.topics(own, top)))


def report_unseen(data: Path, folder: Path) -> None:
    """Half of the events under models fitted on the rest. Each such `uncased` model also goes without one wiki."""
    english, of_wikis = Data(data, folder, as_unknown=True), list(wiki_lessons(data, folder))
    lessons = list(english.lessons())
    for kind in UNCASED, CASED:
        models = []
        for half, name in enumerate(WIKIS):
            others = [one for one in of_wikis if kind == CASED or not one.kind.startswith(name)]
            models.append(fit_model([one for one in lessons if one.fold % 2 != half] + others, kind))
            if kind == UNCASED:
                wiki = HiddenWiki(data, name, MEASURED, folder)
                score = wiki.scores(wiki.found_by(linked(wiki.index, wiki.corpus, models[-1])))[0]
                print(f"{name}, under a model that has seen only the other wiki: {score}")
        figures = score_events(english, models * (FOLDS // 2), english.indexes["whole"])[0]
        print(f"English events as an unknown language, under `{kind}`: {in_words(figures)}")


if __name__ == "__main__":
    parser = parser_of(__doc__)
    parser.add_argument("--unseen", action="store_true", help="also fit and measure models that lack some of the data")
    given = parser.parse_args()
    report_hidden_links(given.data, given.folder)
    report_posts(given.data, given.folder)
    if given.unseen:
        report_unseen(given.data, given.folder)
