"""A batch of a wiki's main-namespace pages, in columns."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets
from boun_ti.text.strings import Strings

NO_ADDRESS = -1  # the page id of a page from another site than the rest


class PageKind(IntEnum):
    """Only an article can be a topic. The values are those of `cpp/wikitext/pages.hpp`."""

    ARTICLE = 0
    REDIRECT = 1
    DISAMBIGUATION = 2
    LIST = 3


@dataclass(frozen=True, eq=False)
class Pages:
    """Page i owns rows `offsets[i]:offsets[i + 1]` of the sections, of the links and of the aliases.

    Every page has at least one section: its lead, whose heading is empty. A redirect's lead is empty too.
    """

    titles: Strings
    kinds: NDArray[np.uint8]
    page_ids: NDArray[np.int64]  # 0 where the source gives none; or NO_ADDRESS
    revision_ids: NDArray[np.int64]
    redirect_targets: Strings  # normalised; empty unless the page is a redirect

    section_offsets: Offsets
    headings: Strings
    texts: Strings

    link_offsets: Offsets
    link_targets: Strings  # normalised, without a #fragment; in the order of the text, repeats kept
    link_anchors: Strings  # empty where the source gives only the target

    alias_offsets: Offsets
    aliases: Strings  # redirects to the page, from sources that list them with it

    packed_bytes: int = 0  # how much of the file on disk these pages took, for progress
    textless_rows: int = 0  # of a table, which gave no page
    wikitexts: Strings | None = None  # as the source gave them, for learning its marks

    def __len__(self) -> int:
        return len(self.titles)
