"""The server's codebook, which pages edit, and the samples that they label."""

from __future__ import annotations

import threading
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from boun_ti.errors import InputError, needs_extra
from boun_ti.measurement.corrected import Corrected
from boun_ti.measurement.options import SampleOptions
from boun_ti.measurement.samples.drawing import draw_sample
from boun_ti.measurement.samples.labels import stored_labels
from boun_ti.measurement.samples.population import DOUBTFUL, MATCHED, Population
from boun_ti.measurement.samples.store import SampleStore
from boun_ti.text.display import as_typed
from boun_ti.topics.themes.codebook import parse_codebook, read_text, spelling
from boun_ti.topics.themes.suggestions import suggest
from boun_ti.topics.themes.titles import check_titles
from boun_ti.views.report.themes import themes_data
from boun_ti.writing import replacing

with needs_extra("views", "The server"):
    import tomlkit

if TYPE_CHECKING:
    from boun_ti.measurement.judges.store import LabelStore
    from boun_ti.topics.timeline import RankedTimeline

POSTS_A_PAGE, SUGGESTIONS = 30, 8

Json = dict[str, Any]


class Workbench:
    """The file is the truth: an edit made elsewhere is taken up, and never written over."""

    def __init__(self, timeline: RankedTimeline, path: Path, labels: LabelStore) -> None:
        self.timeline, self._path, self._labels = timeline, path, labels
        self._population, self._turn = Population(timeline.posts), threading.Lock()

    def state(self) -> Json:
        """Return the file's text, any mistake in it, and the themes of its last good form."""
        with self._turn:
            text, problem = self._on_disk(), None
            try:
                self.timeline = self._under(text)
            except InputError as error:
                problem = str(error)
        return {"file": self._path.name, "text": text, "problem": problem, "themes": self.themes()}

    def themes(self) -> Json | None:
        timeline, labels = self.timeline, stored_labels(self._labels, self._population)
        labels = labels.filter(pl.col("theme").is_in(list(timeline.options.book.themes)))
        return themes_data(timeline, Corrected(timeline, self._population, labels) if labels["label"].count() else None)

    def save(self, text: str, before: str) -> None:
        """Write a codebook that has no mistake, if the file still holds what the page began from."""
        with self._turn:
            if self._on_disk() != before:
                raise InputError(f"{self._path.name} was changed elsewhere. Copy your edits, and reload the page.")
            timeline = self._under(text)
            with replacing(self._path) as file:
                file.write(text.encode("utf-8", "replace"))
            self.timeline = timeline

    def add(self, name: str, key: str, value: str) -> None:
        """Add to a theme's list, or begin the theme. Comments and layout stay."""
        if key not in ("titles", "words", "exclude"):
            raise InputError("key is titles, words or exclude.")
        before = self._on_disk()
        book, document = parse_codebook(before, Path(self._path.name)), tomlkit.parse(before)
        theme = book.theme(name)
        if theme is None:
            text = f"{before.rstrip()}\n\n".lstrip() + tomlkit.dumps({"themes": {name.strip(): {key: [value]}}})
        elif theme.name in book.subjects and key != "words":
            raise InputError("a subject has only names. Put it among the titles of a theme.")
        else:
            kind, key = ("subjects", "names") if theme.name in book.subjects else ("themes", key)
            table: Any = document[kind][theme.name]
            if isinstance(table.get(key), list):
                table[key].append(value)
            else:
                table[key] = [*filter(None, [table.get(key)]), value]
            text = tomlkit.dumps(document)
        self.save(text, before)

    def posts(self, theme: str, doubtful: bool, offset: int) -> Json:
        """Return distinct texts: matched ones in no order, or the most doubtful first."""
        matches, population = self.timeline.matches(theme), self._population
        guesses, strata = population.guess(matches)
        posts = population.posts[strata[population.posts] == (DOUBTFUL if doubtful else MATCHED)]
        _, firsts, copies = np.unique(population.voices[posts], return_index=True, return_counts=True)
        shown = np.argsort(-guesses[posts[firsts]], kind="stable")[offset : offset + POSTS_A_PAGE]
        posts = posts[firsts[shown]]
        columns = self._texts(posts), matches.words(posts).to_list(), copies[shown].tolist()
        found = [
            {"text": text, "words": [] if doubtful else list(map(as_typed, words)), "copies": count}
            for text, words, count in zip(*columns, strict=True)
        ]
        return {"distinct": len(firsts), "posts": found}

    def suggestions(self, theme: str) -> Json:
        return {"suggestions": suggest(self.timeline.matches(theme), SUGGESTIONS).to_dicts()}

    def draw(self, theme: str, size: int) -> None:
        with self._turn:
            seed = self._samples.next_seed(self._key(theme))
            sheet = draw_sample(self._population, self.timeline.matches(theme), SampleOptions(size=size, seed=seed))
            self._samples.add(sheet.with_columns(theme=pl.lit(self._key(theme))), seed)

    def sheet(self, theme: str, coder: str) -> Json:
        """Return the sampled posts with one coder's answers, and nothing of the matcher's or of other coders'."""
        rows = self._samples.read().filter(pl.col("theme") == self._key(theme))
        own = pl.col("label").filter(pl.col("coder") == coder).first()
        rows = rows.group_by("key", "row", maintain_order=True).agg(own)
        posts = self._population.at_rows(rows["row"].to_numpy())
        stored_labels(self._labels, self._population)  # refuses posts that are now in another order
        texts = pl.Series("text", self._texts(posts), pl.String)
        known = self.timeline.matches(theme).theme
        return {
            "theme": known.name,
            "description": known.description,
            "posts": rows.drop("row").hstack([texts]).to_dicts(),
        }

    def label(self, theme: str, key: str, coder: str, label: bool | None) -> None:
        self._samples.label(spelling(theme), key, coder, label)

    @property
    def _samples(self) -> SampleStore:
        return SampleStore(self._labels, self._population.digest)

    def _key(self, theme: str) -> str:
        if not self.timeline.options.book.theme(theme):
            raise InputError(f"the codebook has no theme named {theme[:100]!r}.")
        return spelling(theme)

    def _texts(self, posts: np.ndarray) -> list[str]:
        return list(map(as_typed, self.timeline.corpus.texts(posts).tolist()))

    def _on_disk(self) -> str:
        return read_text(self._path) if self._path.exists() else ""

    def _under(self, text: str) -> RankedTimeline:
        if text == self.timeline.options.book.text:
            return self.timeline
        book = parse_codebook(text, Path(self._path.name))
        check_titles(self.timeline.index, book)
        return self.timeline.reranked(replace(self.timeline.options, codebook=book))
