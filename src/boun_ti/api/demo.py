"""A small event and a small encyclopedia, both made up, run through the real engine."""

from pathlib import Path

from boun_ti.api.building import build_index
from boun_ti.api.made_up.export import write_export
from boun_ti.api.timeline import Timeline
from boun_ti.errors import InputError

MADE_UP = Path(__file__).with_name("made_up")


def run_demo(folder: Path) -> Timeline:
    """Leave the made-up files and the index `wiki` in an empty folder, and return the topics of posts.csv."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Name a new one.")
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("articles.jsonl", "posts.csv"):
        (folder / name).write_bytes((MADE_UP / name).read_bytes())
    write_export(folder)
    index = build_index([folder / "articles.jsonl"], folder / "wiki")
    return index.timeline(folder / "posts.csv", window="5m", top=3)
