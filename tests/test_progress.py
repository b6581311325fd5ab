import logging
from types import SimpleNamespace

import pytest

from boun_ti import progress


@pytest.mark.parametrize(("level", "seconds", "shown"), [("INFO", 1, False), ("INFO", 5, True), ("WARNING", 5, False)])
def test_a_bar_shows_only_for_slow_work_and_counts_all_of_it(level, seconds, shown, monkeypatch, capsys, caplog):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(progress, "time", clock)
    caplog.set_level(getattr(logging, level), "boun_ti")
    with progress.progress("Reading", 400) as bar:
        bar.update(100)
        clock.monotonic = lambda: seconds
        bar.update(200)
    printed = capsys.readouterr().err
    assert "Reading:  75%" in printed if shown else not printed
