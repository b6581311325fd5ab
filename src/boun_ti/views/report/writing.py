"""One HTML file that shows an event."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from boun_ti.files import PathLike
from boun_ti.views.options import PageOptions
from boun_ti.views.report.event import event_data, page_stories
from boun_ti.views.report.pages import REPORT, render_page
from boun_ti.views.report.themes import themes_data
from boun_ti.views.saving import checked_path
from boun_ti.writing import Inputs, replacing

if TYPE_CHECKING:
    from boun_ti.measurement.corrected import Corrected
    from boun_ti.topics.timeline import RankedTimeline


def check_report_path(path: PathLike, inputs: Inputs) -> Path:
    """Refuse a path that `write_report` would, before any work is done."""
    return checked_path(path, (".html", ".htm"), inputs)


def write_report(
    timeline: RankedTimeline, path: PathLike, options: PageOptions | None = None, corrected: Corrected | None = None
) -> Path:
    """Write a page that needs no network."""
    path = check_report_path(path, [*timeline.corpus.inputs, timeline.options.background])
    options = options or PageOptions()
    themes = themes_data(timeline, corrected, options.texts or options.names)
    page = render_page(REPORT, event_data(timeline, options, page_stories(timeline, options)) | {"themes": themes})
    with replacing(path) as file:
        file.write(page.encode("utf-8", "replace"))
    return path
