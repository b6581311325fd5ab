"""Whether an article is what a name means, as far as can be told without reading it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boun_ti.caching import cached
from boun_ti.columns.ragged import lengths_of
from boun_ti.index.names.table import FEWEST_LINKS, NAMING, Facts, Kind, links_per_use
from boun_ti.linking.candidates import Candidates
from boun_ti.linking.model.forests import Floats, Signals, falling, rising, signal
from boun_ti.linking.pool import Pool
from boun_ti.linking.signals.names import NameSignals


class ArticleSignals(Signals):
    """A row for each of some articles. Years are counted from the posts' own, if they have one."""

    def __init__(self, facts: Facts, year: float | Floats, latest_year: float) -> None:
        self._facts, self._year = facts, year
        self._present = np.where(np.isnan(year), np.float32(latest_year), year)

    @signal
    def fame(self) -> ArrayLike:
        """How often the wiki spells out its title."""
        return self._facts["fame"]

    @signal
    def size(self) -> ArrayLike:
        return self._facts["size"]

    @rising
    def in_links(self) -> ArrayLike:
        return self._facts["in_links"]

    @rising
    def link_share(self) -> ArrayLike:
        """How often the wiki links it where it uses one of its names."""
        return self._facts["link_share"]

    @signal
    def proper(self) -> ArrayLike:
        return self._facts["proper"]

    @signal
    def ornate(self) -> ArrayLike:
        """Its title has accents or signs, which matching ignores: "save" is seldom Säve, nor "help" Help!."""
        return self._facts["ornate"]

    @signal
    def title_words(self) -> ArrayLike:
        return self._facts["words"]

    @falling
    def years_apart(self) -> ArrayLike:
        """How far the year in its title is from the present."""
        return np.abs(self._facts["title_year"] - self._present)

    @falling
    def years_to_come(self) -> ArrayLike:
        """How long after the posts the earliest year of its opening is."""
        return np.fmax(self._facts["first_year"] - self._year, 0)

    @falling
    def years_past(self) -> ArrayLike:
        return np.maximum(self._present - self._facts["last_year"], 0)

    @signal
    def age(self) -> ArrayLike:
        return np.maximum(self._present - self._facts["born"], 0)

    @falling
    def years_ended(self) -> ArrayLike:
        return np.fmax(self._present - self._facts["died"], 0)


class SenseSignals(Signals):
    """A row for each candidate. A lag is the distance from the best among its name's candidates."""

    def __init__(self, pool: Pool, names: NameSignals, candidates: Candidates) -> None:
        self._mentions, self._names, self._candidates = pool.mentions, names, candidates
        distinct, self.article_places = candidates.numbered_articles
        stored, self._index = pool.index.names, pool.index
        self.articles = ArticleSignals(stored.article_facts(distinct), pool.year, stored.latest_year)

    @rising
    def is_title(self) -> ArrayLike:
        return self._is(Kind.TITLE)

    @rising
    def is_main_sense(self) -> ArrayLike:
        return self._is(Kind.TITLE | Kind.REDIRECT)

    @rising
    def is_full_name(self) -> ArrayLike:
        return self._is(NAMING)

    @rising
    def is_first_word(self) -> ArrayLike:
        return self._is(Kind.FIRST_WORD | Kind.TWO_WORDS)

    @rising
    def is_last_word(self) -> ArrayLike:
        return self._is(Kind.LAST_WORD | Kind.TWO_WORDS)

    @rising
    def is_in_lead(self) -> ArrayLike:
        return np.maximum(2 * self._is(Kind.LEAD), self._is(Kind.LATER_LEAD))

    @rising
    def is_acronym(self) -> ArrayLike:
        return 2 * self._is(Kind.ACRONYM) + self._is(Kind.INITIALS)

    @rising
    def is_inflected(self) -> ArrayLike:
        return np.maximum(2 * self._is(Kind.STEM), self._is(Kind.ROOT))

    @signal
    def is_plural(self) -> ArrayLike:
        return self._is(Kind.PLURAL)

    @rising
    def is_respelt(self) -> ArrayLike:
        return self._is(Kind.RESPELT)

    @falling
    def rivals(self) -> ArrayLike:
        return lengths_of(self._candidates.offsets)[self._candidates.name_places] - 1

    @falling
    def has_main_rival(self) -> ArrayLike:
        return self._candidates.best(self.is_main_sense) - self.is_main_sense

    @rising
    def anchors(self) -> ArrayLike:
        return np.log1p(self._candidates.anchors.astype(np.float32))

    @rising
    def commonness(self) -> ArrayLike:
        """Of the wiki's links that have the name as their text, the share that lead here."""
        anchors = self._candidates.anchors.astype(np.float32)
        links = self._candidates.summed(anchors)
        return np.where(links > 0, anchors / (links + 1), np.nan)

    @rising
    def stem_anchors(self) -> ArrayLike:
        return np.log1p(self._any_anchors)

    @rising
    def stem_commonness(self) -> ArrayLike:
        links = self._candidates.summed(self._any_anchors)
        return np.where(links > 0, self._any_anchors / (links + 1), np.nan)

    @rising
    def link_rate(self) -> ArrayLike:
        """How often the name, where the wiki uses it, is a link to this article."""
        return self._per_use(self._candidates.anchors)

    @rising
    def stem_link_rate(self) -> ArrayLike:
        return self._per_use(self._any_anchors)

    @rising
    def name_link_rate(self) -> ArrayLike:
        return self._per_use(self._candidates.summed(self._candidates.anchors.astype(np.float32)))

    @signal
    def link_rate_if_none(self) -> ArrayLike:
        """The lower it is, the more it tells that the name is never a link."""
        return self._per_use(np.zeros(len(self._candidates), np.float32))

    @rising
    def links_to_fame(self) -> ArrayLike:
        return (self.articles.in_links - self.articles.fame)[self.article_places]

    @falling
    def has_exact_rival(self) -> ArrayLike:
        """It is named only in another form, and this form names another article."""
        is_exact = (self._is(NAMING) & ~self._is(Kind.PLURAL)) | (self._candidates.anchors > 0)
        return self._candidates.best(is_exact.astype(np.float32)) - is_exact

    @falling
    def fame_lag(self) -> ArrayLike:
        return self._lag(self.articles.fame)

    @falling
    def size_lag(self) -> ArrayLike:
        return self._lag(self.articles.size)

    @falling
    def links_lag(self) -> ArrayLike:
        return self._lag(self.articles.in_links)

    @rising
    def fame_to_rate(self) -> ArrayLike:
        """How much of the wiki's use of the name this article can account for."""
        return self.articles.fame[self.article_places] - self._names.wiki_rate[self._candidates.names]

    @falling
    def case_mismatch(self) -> ArrayLike:
        """The posts write a proper name without capitals, or a common noun with them."""
        return np.abs(self.articles.proper[self.article_places] - self._names.capitals[self._candidates.names])

    @falling
    def wiki_case_mismatch(self) -> ArrayLike:
        return np.abs(self.articles.proper[self.article_places] - self._names.wiki_capitals[self._candidates.names])

    @rising
    def spelt_out(self) -> ArrayLike:
        """The voices that use another, longer name of the article."""
        return np.log1p(self._longer_voices)

    @rising
    def spelt_out_share(self) -> ArrayLike:
        return self._longer_voices / (self._longer_voices + self._voices)

    @rising
    def spelt_out_lead(self) -> ArrayLike:
        return self.spelt_out - self._candidates.best_rival(self.spelt_out)

    @cached
    def _any_anchors(self) -> Floats:
        return np.maximum(self._candidates.anchors, self._candidates.stem_anchors).astype(np.float32)

    @cached
    def _voices(self) -> Floats:
        return self._mentions.name_voices[self._candidates.names]

    @cached
    def _longer_voices(self) -> NDArray[np.floating]:
        is_long = (self._mentions.lengths[self._candidates.names] > 1) & self._is(NAMING | Kind.LEAD)
        own = self._voices * is_long
        return np.bincount(self.article_places, own)[self.article_places] - own

    def _per_use(self, links: NDArray[np.number]) -> ArrayLike:
        if self._index.manifest.counts["links"] < FEWEST_LINKS:
            return np.full(len(links), np.nan)
        uses = np.expm1(np.fmax(self._names.wiki_rate, 0))[self._candidates.names]
        return links_per_use(links, uses, self._index.token_count)

    def _is(self, kinds: Kind) -> NDArray[np.bool_]:
        return self._candidates.are(kinds)

    def _lag(self, by_article: Floats) -> Floats:
        values = by_article[self.article_places]
        return self._candidates.best(values) - values
