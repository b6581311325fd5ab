"""Themes and corrected shares, against the crowd's labels of the issues in a debate's posts.

python -m benchmarks.accuracy.themes INDEX issues.jsonl.gz [--samples 500]
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import boun_ti

LABELS = 300
# Three model-written codebooks. The last is thin, as a first try may be.
CODEBOOKS = "first", "second", "thin"
TITLES = {
    "Religion": ("Religion|God|Christianity", "Religion|God", "Religion|Christianity|Bible"),
    "Foreign Policy": (
        *("Foreign policy|Iran|Islamic State of Iraq and the Levant", "Foreign policy|Iran|ISIS"),
        "Iran|Iraq War|Russia",
    ),
    "Women's Issues (not abortion though)": ("Woman|Sexism|Women's rights", "Woman|Feminism", "Woman|Misogyny"),
    "Racial issues": (
        "Racism|Black Lives Matter|Black people",
        "Racism|Black Lives Matter",
        "Racism|African Americans",
    ),
    "Abortion": ("Abortion|Planned Parenthood|Pro-life", "Abortion|Planned Parenthood", "Abortion"),
    "Jobs and Economy": ("Economy|Job|Tax", "Economy|Unemployment|Tax", "Economics|Poverty|Minimum wage"),
    "Immigration": ("Immigration|Illegal immigration|Border", "Immigration|Illegal immigration", "Immigration"),
    "LGBT issues": ("LGBT|Same-sex marriage|Transgender", "LGBT|Same-sex marriage|Homosexuality", "Gay|Transgender"),
    "Healthcare (including Medicare)": (
        *("Health care|Affordable Care Act|Medicare (United States)", "Health care|Affordable Care Act|Medicaid"),
        "Health care",
    ),
    "Gun Control": (
        "Gun control|Gun|Second Amendment to the United States Constitution",
        *("Gun control|Gun", "Gun control|National Rifle Association"),
    ),
}


def write_codebook(path: Path) -> Path:
    path.write_text(
        "".join(
            f'[themes."{issue} {book} {related}"]\ntitles = {json.dumps(titles.split("|"))}\nrelated = {related}\n'
            for issue, written in TITLES.items()
            for book, titles in zip(CODEBOOKS, written, strict=True)
            for related in ("true", "false")
        )
    )
    return path


def matched(timeline: boun_ti.Timeline, theme: str, posts: pd.DataFrame) -> np.ndarray:
    return posts.index.isin(timeline.assignments(theme).dropna(subset="title")["row"])


def f1_table(timeline: boun_ti.Timeline, posts: pd.DataFrame) -> pd.DataFrame:
    def f1(issue: str, theme: str) -> float:
        is_distinct = ~posts["text"].duplicated()
        found, truth = matched(timeline, theme, posts) & is_distinct, (posts["issue"] == issue) & is_distinct
        return 2 * (found & truth).sum() / (found.sum() + truth.sum())

    return pd.DataFrame(
        {
            f"{book}{name}": {issue: f1(issue, f"{issue} {book} {related}") for issue in TITLES}
            for related, name in (("true", ""), ("false", ", links alone"))
            for book in CODEBOOKS
        }
    )


def unequal_groups(truth: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Mark a made-up group in which recall is half that of the rest, and the true share about the same."""
    recall, random = found[truth].mean(), np.random.default_rng(0)
    low = min(2 * recall / 3, 0.475)
    part = 2 - recall / low
    is_low = np.zeros(len(truth), np.bool_)
    for members, share in (
        (truth & found, part * low / recall),
        (truth & ~found, part * (1 - low) / (1 - recall)),
        (~truth, part),
    ):
        is_low[random.permutation(np.flatnonzero(members))[: round(share * members.sum())]] = True
    return is_low


def intervals(timeline: boun_ti.Timeline, theme: str, truth: np.ndarray, is_low: np.ndarray, samples: int) -> dict:
    share, gap = truth.mean(), truth[is_low].mean() - truth[~is_low].mean()
    rows = []
    for seed in range(samples):
        sheet = timeline.sample(theme, LABELS, seed)
        corrected = timeline.labelling.corrected(sheet.assign(label=truth[sheet["row"]]))
        whole, between = (
            corrected.validation().row(0, named=True),
            corrected.differences(None, "groups").row(0, named=True),
        )
        has_number = between["estimate"] is not None
        rows.append(
            {
                "mean estimate, %": 100 * whole["estimate"],
                "held": whole["low"] <= share <= whole["high"],
                "width to simple": (whole["high"] - whole["low"]) / (2 * 1.96 * np.sqrt(share * (1 - share) / LABELS)),
                "raw gap's error, points": 100 * abs(between["raw_difference"] - gap),
                "corrected gap's bias": 100 * (between["estimate"] - gap) if has_number else np.nan,
                "gap held": has_number and between["low"] <= gap <= between["high"],
            }
        )
    return {"share, %": 100 * share, **pd.DataFrame(rows).mean()}


def show(table: pd.DataFrame) -> None:
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(3).to_string(), end="\n\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("issues", type=Path)
    parser.add_argument("--samples", type=int, default=500)
    parser.add_argument("--codebook", choices=CODEBOOKS, default=CODEBOOKS[0], help="whose themes are sampled")
    given = parser.parse_args()
    index, posts = boun_ti.open_index(given.index), pd.read_json(given.issues, lines=True)
    with tempfile.TemporaryDirectory() as folder:
        codebook, unlabelled = write_codebook(Path(folder) / "book.toml"), posts[["text", "created_at"]]
        timeline = index.timeline(unlabelled, codebook=codebook)
        show(f1_table(timeline, posts))
        rows = {}
        for issue in TITLES if given.samples else ():
            theme, truth = f"{issue} {given.codebook} true", (posts["issue"] == issue).to_numpy()
            is_low = unequal_groups(truth, matched(timeline, theme, posts))
            grouped = index.timeline(unlabelled.assign(side=np.where(is_low, "b", "a")), by="side", codebook=codebook)
            rows[issue] = intervals(grouped, theme, truth, is_low, given.samples)
        if rows:
            show(pd.DataFrame(rows).T)


if __name__ == "__main__":
    main()
