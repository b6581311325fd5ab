import json

import pandas as pd
import pytest

from boun_ti import InputError
from boun_ti.stories import stream


def followed(index, posts, **options):
    return pd.concat(index.follow_stories(posts, "5m", **options), ignore_index=True)


@pytest.mark.parametrize("remembered", [10_000, 80])
def test_a_story_is_announced_once_and_keeps_its_number(index, news, monkeypatch, remembered):
    monkeypatch.setattr(stream, "POSTS_REMEMBERED", remembered)
    rows = followed(index, news)
    flood = rows[rows["hashtags"].map(lambda tags: "floodwatch" in tags)]
    assert flood["story"].nunique() == 1
    assert flood["event"].tolist() == ["start"] + ["update"] * (len(flood) - 1)
    assert flood["window_end"].iloc[0] <= pd.Timestamp("2026-03-10T19:10Z")
    assert flood["posts"].tolist() == flood["new_posts"].cumsum().tolist()
    assert 85 <= flood["voices"].iloc[-1] <= flood["posts"].iloc[-1] <= 95
    assert flood["start"].nunique() == 1
    assert rows[rows["hashtags"].map(lambda tags: "savebooks" in tags)]["story"].nunique() == 1


def test_a_follower_goes_on_from_its_state(index, news, tmp_path):
    whole, state = followed(index, news), tmp_path / "state"
    (path := tmp_path / "news.jsonl").write_text("".join(json.dumps(post) + "\n" for post in news))
    updates = index.follow_stories(path, "5m", state=state, finish=True)
    before = [next(updates) for _ in range(6)]
    updates.close()
    # The last window that was yielded is not done with, and comes again.
    assert pd.concat([*before[:-1], followed(index, path, state=state, finish=True)], ignore_index=True).equals(whole)
    with pytest.raises(InputError, match="another min_posts="):
        followed(index, path, state=state, finish=True, min_posts=9)


def test_the_command_prints_one_header(command, town, news, tmp_path):
    (path := tmp_path / "news.jsonl").write_text("".join(json.dumps(post) + "\n" for post in news))
    arguments = "stories", path, "--index", town / "wiki", "--follow", "--finish", "--window", "30m"
    status, output, _ = command(*arguments, "--format", "csv")
    assert (status, output.count("window_start"), output.count(",start,")) == (0, 1, 1 + 4)
    assert "headline" in command(*arguments)[1]
    assert "(repeat: " in command(*arguments, "--reposts", "once")[2]
