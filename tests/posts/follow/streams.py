"""Made-up streams, and a collector that treats its files in every usual way."""

import gzip
import json
import shutil
import threading
from collections import Counter

from boun_ti.posts.follow.follower import follow_posts
from boun_ti.posts.follow.options import Following
from boun_ti.posts.follow.state import open_state
from boun_ti.posts.options import SECOND, ReadOptions

START = 1_351_200_000
HEADER = b"timestamp,text\n"


def posts_at(*seconds):
    return [{"text": f"at {second}", "timestamp": START + second} for second in seconds]


def as_lines(posts):
    return "".join(json.dumps(post) + "\n" for post in posts).encode()


def lines_at(*seconds):
    return as_lines(posts_at(*seconds))


def rows_at(*seconds):
    return "".join(f"{START + second},at {second}\n" for second in seconds).encode()


def append(path, content):
    with path.open("ab") as file:
        file.write(content)


def summary(window):
    return window.start // SECOND - START, (window.posts.times // SECOND - START).tolist()


class Script(threading.Event):
    """A stop that takes one step each time the follower has caught up, and is set when none is left."""

    def __init__(self, steps):
        super().__init__()
        self.steps = iter(steps)

    def wait(self, _):
        next(self.steps, self.set)()


def followed(source, *steps, state=None, finish=False, **options):
    """Return the summaries of the windows, and the account."""
    following = Following(finish=finish, stop=Script(steps))
    with open_state(state) as kept:
        windows = [*map(summary, follow_posts(source, ReadOptions(**{"window": "1m"} | options), kept, following))]
    assert kept.account.read == kept.account.used + kept.account.skipped.total()
    return windows, kept.account


class Collector:
    """Writes posts whose texts recur, with or without ids, a little out of order. `written` counts each."""

    def __init__(self, folder, chance, form, has_ids):
        self.folder, self.chance, self.form, self.has_ids = folder, chance, form, has_ids
        self.path, self.header = folder / f"posts.{form}", b"id,timestamp,text\n" * (form == "csv")
        self.written, self.second, self.rotations, self.unwritten = Counter(), 0, 0, b""
        self.path.write_bytes(self.header)

    def lines(self, count, leap=0):
        self.second += leap
        lines = b""
        for _ in range(count):
            self.second += self.chance.randrange(1, 12)
            post = {
                "id": str(self.written.total() + 1) * self.has_ids,
                "timestamp": START + self.second - self.chance.randrange(5) * self.has_ids,
                "text": self.chance.choice(["The river burst its banks", "A flood in our street"]),
            }
            self.written[post["id"], post["timestamp"]] += 1
            lines += as_lines([post]) if self.form == "jsonl" else ",".join(map(str, post.values())).encode() + b"\n"
        return lines

    def write(self, leap=0):
        self.end_line()
        append(self.path, self.lines(self.chance.randrange(3, 7), leap))

    def write_half_a_line(self):
        self.end_line()
        line = self.lines(1)
        cut = self.chance.randrange(1, len(line))
        append(self.path, line[:cut])
        self.unwritten = line[cut:]

    def end_line(self):
        append(self.path, self.unwritten)
        self.unwritten = b""

    def rotate(self):
        self.path.rename(self._next_name())
        self.path.write_bytes(self.header)

    def rotate_and_pack(self):
        old = self.path.rename(self._next_name())
        self.path.write_bytes(self.header)
        old.with_name(old.name + ".gz").write_bytes(gzip.compress(old.read_bytes()))
        old.unlink()

    def copy_and_truncate(self):
        shutil.copyfile(self.path, self._next_name())
        self.refill()

    def replace_by_a_longer_copy(self):
        self.end_line()
        (self.folder / ".draft").write_bytes(self.path.read_bytes() + self.lines(2))
        (self.folder / ".draft").replace(self.path)

    def refill(self):
        """What the follower has not yet read is gone for good, so this is only fair once it has caught up."""
        self.path.write_bytes(self.header + self.lines(self.chance.randrange(9)))

    def act(self):
        rotations = [self.rotate, self.rotate_and_pack, self.copy_and_truncate, self.replace_by_a_longer_copy]
        self.chance.choice([self.write] * 4 + [self.write_half_a_line] + rotations)()

    def _next_name(self):
        self.end_line()
        self.rotations += 1
        return self.path.with_name(f"{self.path.name}.{self.rotations}")
