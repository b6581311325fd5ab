"""A small set of short articles without links, such as users bring of their own."""

import json
from collections.abc import Collection
from pathlib import Path

import numpy as np

from boun_ti.wikipedia.dumps.shards import plan_shards
from boun_ti.wikipedia.pages import PageKind

WORDS, OTHERS_SHARE = 80, 0.003


def write_excerpt(dump: Path, titles: Collection[str], path: Path) -> Path:
    """Write the openings of these articles, and of a few hundred others, as JSON Lines."""
    site, shards = plan_shards([dump], None)
    random = np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as file:
        for pages in (pages for shard in shards for pages in shard.read(site)):
            for page, title in enumerate(pages.titles.tolist()):
                if pages.kinds[page] == PageKind.ARTICLE and (title in titles or random.random() < OTHERS_SHARE):
                    text = " ".join(pages.texts[pages.section_offsets[page]].split()[:WORDS])
                    file.write(json.dumps({"title": title, "text": text}) + "\n")
    return path
