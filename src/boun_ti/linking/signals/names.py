"""Whether a name is a name, or a subject, at all."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boun_ti.caching import cached
from boun_ti.columns.ragged import row_maxima, row_sums
from boun_ti.index.names.table import Facts
from boun_ti.linking.mentions.shapes import NO_WORD, Case, Form, Setting, Trait, cases_of, cuts_of, forms_of, has_any
from boun_ti.linking.model.forests import Floats, Signals, falling, rising, signal
from boun_ti.linking.pool import Pool

# A share of few posts is taken as if these many more had been read, and had not had the name.
UNSEEN_VOICES = 200
RARELY = 0.25
LETTERS_A_WORD = 9


class NameSignals(Signals):
    """A row for each name of a pool."""

    def __init__(self, pool: Pool) -> None:
        self._pool, self._mentions = pool, pool.mentions
        self._shapes = np.ascontiguousarray(pool.mentions.usages["shape"])
        self._forms, self._cases = forms_of(self._shapes), cases_of(self._shapes)
        self._usage_voices = pool.mentions.usages["voices"].astype(np.float64)

    @signal
    def voices(self) -> ArrayLike:
        return np.log(self._mentions.name_voices)

    @falling
    def pool_size(self) -> ArrayLike:
        """A few posts cannot show that a name stands out, so more of their names are worth a link."""
        return np.full(len(self._mentions.names), np.log1p(self._mentions.voice_count))

    @signal
    def words(self) -> ArrayLike:
        return -(-self.letters // LETTERS_A_WORD) if self._mentions.is_paired else self._mentions.lengths

    @signal
    def letters(self) -> ArrayLike:
        return self._over_words(self._mentions.words.strings.letters())

    @falling
    def stop_words(self) -> ArrayLike:
        return self._over_words(self._mentions.words.traits & Trait.STOP_WORD) / self._mentions.lengths

    @signal
    def numbers(self) -> ArrayLike:
        return self._over_words(self._mentions.words.strings.are_numbers())

    @falling
    def usual_cut(self) -> ArrayLike:
        return self._count(cuts_of(self._shapes)) / self._all_usages if self._mentions.is_paired else self._unknown

    @signal
    def capitals(self) -> ArrayLike:
        """How often the posts give it a capital in mid-sentence. A rare use of all capitals is only emphasis."""
        is_plain = self._forms == Form.PLAIN
        capitals, upper, lower = (
            self._count(is_plain & (self._cases == case)) for case in (Case.CAPITAL, Case.UPPER, Case.LOWER)
        )
        capitals += upper * (upper > RARELY * self._count(is_plain))
        return np.where(capitals + lower > 0, (capitals + 0.25) / (capitals + lower + 0.5), np.nan)

    @signal
    def all_capitals(self) -> ArrayLike:
        return self._share(self._cases == Case.UPPER)

    @signal
    def as_plain_word(self) -> ArrayLike:
        return self._share(self._forms == Form.PLAIN)

    @falling
    def as_piece(self) -> ArrayLike:
        return self._share((self._forms == Form.HASHTAG_PIECE) | (self._forms == Form.HANDLE_PIECE))

    @signal
    def within_names(self) -> ArrayLike:
        return self._share(has_any(self._shapes, Setting.IN_NAME))

    @signal
    def within_runs(self) -> ArrayLike:
        return self._share(self._shapes & (Setting.IN_NAME | Setting.IN_RUN) == Setting.IN_RUN)

    @signal
    def cohesion(self) -> ArrayLike:
        """Of the voices that use its rarest word, the share that use the whole name."""
        mentions = self._mentions
        alone = np.append(mentions.name_voices, np.float32(np.inf))[mentions.word_names]
        return np.where(mentions.lengths > 1, mentions.name_voices / self._least(alone), np.nan)

    @signal
    def wiki_rate(self) -> ArrayLike:
        return self._in_wiki["rate"]

    @signal
    def wiki_capitals(self) -> ArrayLike:
        return self._in_wiki["capitals"]

    @signal
    def wiki_endings(self) -> ArrayLike:
        """How often its last word ends a phrase, as nouns do and adjectives do not."""
        return self.word_facts["endings"][self._last_words]

    @signal
    def wiki_cohesion(self) -> ArrayLike:
        return np.where(self._mentions.lengths > 1, self.wiki_rate - self._least(self.word_facts["rate"]), np.nan)

    @signal
    def everyday_rate(self) -> ArrayLike:
        rates, background = self._everyday[0], self._pool.background
        if background is None:
            return rates
        posts = background.frequencies_of(self._mentions.words.strings)[self._last_words]
        # A small background cannot tell how rare a word is that it lacks.
        return np.where(
            (self._mentions.lengths == 1) & (posts > 1), np.log(np.maximum(posts, 1) / background.posts), rates
        )

    @signal
    def everyday_capitals(self) -> ArrayLike:
        return self._everyday[1]

    @rising
    def keyness(self) -> ArrayLike:
        """How much commoner it is here than in posts at large."""
        return self._frequency - self.everyday_rate

    @rising
    def wiki_keyness(self) -> ArrayLike:
        return self._frequency - self.wiki_rate

    @signal
    def chattiness(self) -> ArrayLike:
        """How much commoner it is in posts at large than in the wiki."""
        return self.everyday_rate - self.wiki_rate

    @cached
    def word_facts(self) -> Facts:
        return self._pool.index.names.term_facts(self._mentions.words.ids)

    @cached
    def _unknown(self) -> Floats:
        return np.full(len(self._mentions.names), np.nan, np.float32)

    @cached
    def _frequency(self) -> Floats:
        return np.log((self._mentions.name_voices - np.float32(0.5)) / (self._mentions.voice_count + UNSEEN_VOICES))

    @cached
    def _in_wiki(self) -> Facts:
        names, phrases = self._pool.index.names, np.flatnonzero(self._mentions.lengths > 1)
        found = names.table.find(self._mentions.names["key"][phrases])
        facts = {name: self.word_facts[name][self._last_words] for name in ("rate", "capitals")}
        for name, values in names.phrase_facts(found).items():
            facts[name][phrases] = np.where(found >= 0, values, np.nan)
        return {name: self._unless_shouted(values) for name, values in facts.items()}

    @cached
    def _everyday(self) -> tuple[Floats, Floats]:
        if self._pool.everyday is None:
            return self._unknown, self._unknown
        rates, capitals = self._pool.everyday.look_up(self._mentions.names["key"])
        return np.where(self._mentions.are_shouted, self._pool.everyday.least_rate, rates), self._unless_shouted(
            capitals
        )

    def _unless_shouted(self, values: Floats) -> Floats:
        """Nothing that is known of "who" holds for "WHO"."""
        return np.where(self._mentions.are_shouted, np.float32(np.nan), values)

    @cached
    def _last_words(self) -> NDArray[np.uint32]:
        return self._mentions.name_words[self._mentions.name_offsets[1:] - 1]

    @cached
    def _all_usages(self) -> NDArray[np.float64]:
        return self._count(np.True_)

    def _count(self, is_counted: NDArray[Any] | np.bool_) -> NDArray[Any]:
        return np.bincount(self._mentions.usage_names, self._usage_voices * is_counted, len(self._mentions.names))

    def _share(self, is_counted: NDArray[np.bool_]) -> NDArray[np.float64]:
        return self._count(is_counted) / self._all_usages

    def _over_words(self, values: NDArray[Any]) -> NDArray[np.float64]:
        return row_sums(values[self._mentions.name_words], self._mentions.name_offsets)

    def _least(self, values: Floats) -> Floats:
        return -row_maxima(-values[self._mentions.name_words], self._mentions.name_offsets)


class UsageSignals(Signals):
    """A row for each way in which a name is written."""

    def __init__(self, pool: Pool, names: NameSignals) -> None:
        self._mentions, self._names = pool.mentions, names
        self._shapes = np.ascontiguousarray(pool.mentions.usages["shape"])
        neighbours = pool.mentions.usages["neighbour"]
        self._neighbours = np.where(neighbours == NO_WORD, -1, neighbours.astype(np.int64))

    @signal
    def case(self) -> ArrayLike:
        return cases_of(self._shapes)

    @signal
    def is_hashtag(self) -> ArrayLike:
        return forms_of(self._shapes) == Form.HASHTAG

    @signal
    def is_handle(self) -> ArrayLike:
        return (forms_of(self._shapes) == Form.HANDLE) | (forms_of(self._shapes) == Form.HANDLE_PIECE)

    @falling
    def is_piece(self) -> ArrayLike:
        return (forms_of(self._shapes) == Form.HASHTAG_PIECE) | (forms_of(self._shapes) == Form.HANDLE_PIECE)

    @signal
    def in_name(self) -> ArrayLike:
        return has_any(self._shapes, Setting.IN_NAME)

    @signal
    def in_run(self) -> ArrayLike:
        return has_any(self._shapes, Setting.IN_RUN)

    @signal
    def follows(self) -> ArrayLike:
        return has_any(self._shapes, Setting.FOLLOWS)

    @falling
    def is_broken(self) -> ArrayLike:
        return has_any(self._shapes, Setting.BROKEN)

    @signal
    def after_break(self) -> ArrayLike:
        return has_any(self._shapes, Setting.AFTER_BREAK)

    @signal
    def before_break(self) -> ArrayLike:
        return has_any(self._shapes, Setting.BEFORE_BREAK)

    @falling
    def cut(self) -> ArrayLike:
        """In a script without spaces, how likely it is to be cut out of other words."""
        return cuts_of(self._shapes)

    @falling
    def in_foreign_post(self) -> ArrayLike:
        return has_any(self._shapes, Setting.IN_FOREIGN_POST)

    @signal
    def neighbour_capitals(self) -> ArrayLike:
        """How often the wiki gives its neighbour a capital. A word that it lacks is likely a name too."""
        capitals = self._names.word_facts["capitals"]
        return np.append(np.where(np.isnan(capitals), 1, capitals), np.nan)[self._neighbours]

    @signal
    def neighbour_loyalty(self) -> ArrayLike:
        """Of the voices that use its neighbour, the share that put it here."""
        mentions = self._mentions
        voices = np.append(mentions.name_voices, np.nan)[np.append(mentions.word_names, -1)[self._neighbours]]
        return mentions.usages["voices"] / voices
