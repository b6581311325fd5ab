import json
from dataclasses import dataclass
from datetime import UTC

import pytest

from boun_ti.errors import InputError
from boun_ti.posts.account import Account
from boun_ti.posts.batch import PostBatch
from boun_ti.posts.formats import blocks
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.reader import read_posts
from boun_ti.posts.windows import to_datetime


@dataclass
class Read:
    posts: PostBatch
    account: Account

    @property
    def texts(self):
        return self.posts.texts.tolist()

    @property
    def ids(self):
        return self.posts.ids.tolist()

    @property
    def times(self):
        """In UTC, as "2012-10-25 21:34:06"."""
        moments = (to_datetime(time, ReadOptions()) for time in self.posts.times)
        return [moment and str(moment.astimezone(UTC).replace(tzinfo=None)) for moment in moments]

    @property
    def notes(self):
        return "\n".join(self.account.notes)


@pytest.fixture(scope="session")
def read():
    def read(source, **options):
        account = Account()
        posts = PostBatch.concatenate(list(read_posts(source, ReadOptions(**options), account)))
        assert account.used == len(posts) == account.read - account.skipped.total()
        return Read(posts, account)

    return read


@pytest.fixture(scope="session")
def refusal(read):
    def refusal(source, **options):
        with pytest.raises(InputError) as raised:
            read(source, **options)
        assert str(raised.value).isprintable()
        return str(raised.value)

    return refusal


@pytest.fixture
def saved(tmp_path):
    """Writes bytes, text, or a list of records as JSON Lines."""

    def saved(content, name="posts.csv"):
        if isinstance(content, list):
            content, name = "".join(json.dumps(record) + "\n" for record in content), name.replace(".csv", ".jsonl")
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return saved


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 256)
