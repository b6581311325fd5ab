import logging
from types import SimpleNamespace

import pytest

from boun_ti import progress


@pytest.mark.parametrize(
    ("level", "seconds", "total", "shown"),
    [("INFO", 1, 400, False), ("INFO", 5, 400, True), ("WARNING", 5, 400, False), ("INFO", 5, 300, False)],
)
def test_a_bar_shows_only_for_slow_work_that_is_unfinished(level, seconds, total, shown, monkeypatch, capsys, caplog):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(progress, "time", clock)
    caplog.set_level(getattr(logging, level), "boun_ti")
    with progress.progress("Reading", total) as bar:
        bar.update(100)
        clock.monotonic = lambda: seconds
        bar.update(200)
    printed = capsys.readouterr().err
    assert "Reading:  75%" in printed if shown else not printed
