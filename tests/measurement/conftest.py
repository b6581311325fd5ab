"""Made-up posts whose truth is known. The theme's word is in 80% of the north's posts on it, and 40% of the south's."""

from datetime import UTC, datetime, timedelta
from itertools import product
from string import ascii_lowercase
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import boun_ti


@pytest.fixture(scope="session")
def survey(town, tmp_path_factory):
    folder, random, size = tmp_path_factory.mktemp("survey"), np.random.default_rng(0), 3000
    is_north, truth = np.arange(size) % 2 == 0, random.random(size) < 0.2
    is_named = random.random(size) < np.where(truth, np.where(is_north, 0.8, 0.4), 0.02)
    own_words = ("q" + "".join(letters) for letters in product(ascii_lowercase, repeat=3))
    posts = pd.DataFrame(
        {
            "text": [f"{'flood' if named else 'news'}, café {next(own_words)}" for named in is_named],
            "created_at": [datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=2 * row) for row in range(size)],
            "side": np.where(is_north, "north", "south"),
            "truth": truth,
        }
    )
    posts = pd.concat([posts, *[posts[:6]] * 25], ignore_index=True)
    posts.to_csv(folder / "posts.csv", index=False)
    (folder / "book.toml").write_text('[themes.Water]\nwords = ["flood"]\n[themes.News]\nwords = ["news"]')
    index = boun_ti.open_index(town / "wiki")

    def timeline(source=folder / "posts.csv", **options):
        return index.timeline(source, **{"codebook": folder / "book.toml"} | options)

    whole = timeline()

    def labelled(size=300, seed=0):
        sheet = whole.sample("Water", size, seed)
        return sheet.assign(label=posts["truth"].to_numpy()[sheet["row"]])

    arguments = folder / "posts.csv", "--index", town / "wiki", "--codebook", folder / "book.toml"
    return SimpleNamespace(posts=posts, timeline=timeline, whole=whole, labelled=labelled, arguments=arguments)
