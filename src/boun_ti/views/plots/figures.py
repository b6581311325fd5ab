"""What all plots share: style, the time axis and saving."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from wcwidth import wrap

from boun_ti.errors import needs_extra
from boun_ti.files import PathLike
from boun_ti.progress import log
from boun_ti.text.display import plain_text
from boun_ti.views.axis import TimeAxis
from boun_ti.views.grid import Values
from boun_ti.views.saving import checked_path
from boun_ti.writing import Inputs, replacing

with needs_extra("views", "A plot"):
    from matplotlib import style, ticker
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from boun_ti.views.plots.fonts import add_fonts, usual_families

INK, MUTED, RULE, VOLUME = "#1b2330", "#5c6675", "#d5dae0", "#aab3bf"
# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
LINE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#000000")
LINE_STYLES = ("-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)))
WIDTH = 10.0  # inches
DOTS_AN_INCH = 200

# Without its date, the same plot is the same file.
_METADATA = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}
_HEADER = 0.72  # inches
_HEADING_WIDTH = 72


class Plot(Figure):
    """A figure that a notebook shows without pyplot, which would also keep it alive."""

    def savefig(self, *arguments: Any, **settings: Any) -> None:
        """Save for print, as `--plot` does, whatever matplotlib's settings are."""
        with style.context(["default", _style()]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from font")  # `add_fonts` has said it once
            super().savefig(*arguments, **settings)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return _render(self, ".png"), {"width": round(self.get_figwidth() * 90)}


def check_figure_path(path: PathLike, inputs: Inputs = ()) -> Path:
    """Refuse, before any work is done, an input or a path that `save_figure` would."""
    return checked_path(path, tuple(_METADATA), inputs)


def save_figure(figure: Figure, path: PathLike) -> None:
    """Write a PNG, SVG or PDF, by the path's ending."""
    path = check_figure_path(path)
    with replacing(path) as file:
        file.write(_render(figure, path.suffix.lower()))


@contextmanager
def drawing(title: str, subtitle: str, height: float, footer: float = 0.06) -> Iterator[Figure]:
    """Give a figure with a heading, `height` inches for axes, and a footer. Text made in the block is never TeX."""
    with style.context(["default", _style()]):
        heading = label(title, _HEADING_WIDTH)
        header = _HEADER + 0.23 * heading.count("\n")
        height += header + footer
        figure = Plot((WIDTH, height), layout="constrained")
        margin = 0.12 / WIDTH
        figure.set_layout_engine(
            "constrained", rect=(margin, footer / height, 1 - 2 * margin, 1 - (header + footer - 0.06) / height)
        )
        figure.text(1.4 * margin, 1 - (header - 0.4) / height, heading, size=14, weight="bold")
        figure.text(1.4 * margin, 1 - (header - 0.18) / height, label(subtitle, 165, 1), color=MUTED)
        yield figure
        add_fonts(figure)


def label(text: str, width: int, lines: int = 2) -> str:
    """Fit users' text to some lines. What does not fit is cut from the middle, as long titles differ at their ends."""
    text = " ".join(plain_text(text).split())
    for kept in range(min(len(text), width * lines), 0, -1):
        head, tail = text[: kept - kept // 3], text[len(text) - kept // 3 :]
        short = text if kept == len(text) else f"{head.rsplit(' ', 1)[0]} … {tail.split(' ', 1)[-1]}"
        if len(wrapped := wrap(short, width)) <= lines:
            return "\n".join(wrapped)
    return text


def draw_time_axis(axes: Axes, axis: TimeAxis, most_ticks: int) -> None:
    slots, labels = zip(*axis.ticks(most_ticks), strict=True)
    axes.set_xlim(0, len(axis))
    axes.set_xticks(slots, labels, linespacing=1.2)
    axes.tick_params(axis="x", length=3, labelbottom=True)
    for cut in axis.cuts:
        axes.text(cut, 0, "/", transform=axes.get_xaxis_transform(), ha="center", va="center", color=MUTED, size=11)


def draw_volume(axes: Axes, posts: Values, most: float, colour: str = VOLUME) -> None:
    """Draw the posts in each slot as grey bars, on a scale up to `most`."""
    if len(posts) <= 150:
        axes.bar(np.arange(len(posts)) + 0.5, np.nan_to_num(posts), 0.88, color=colour, linewidth=0)
    else:
        axes.stairs(np.nan_to_num(posts), fill=True, color=colour, edgecolor=colour, linewidth=0.3)
    axes.set_ylim(0, most * 1.05)
    axes.yaxis.set_major_locator(ticker.MaxNLocator(2, integer=True))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="y")


def value_text(number: float, value: str) -> str:
    if value == "cosine":
        return f"{number:.2f}"
    if 0 < number < 0.0005:
        return "<0.1%"
    return f"{number:.1%}" if 0 < number < 0.0995 else f"{number:.0%}"


def value_formatter(value: str) -> ticker.Formatter:
    return ticker.FuncFormatter(lambda number, _: f"{number * 100:.3g}%" if value == "share" else f"{number:.3g}")


def _render(figure: Figure, suffix: str) -> bytes:
    content = io.BytesIO()
    with warnings.catch_warnings(record=True) as caught:
        figure.savefig(content, format=suffix[1:], metadata=_METADATA[suffix])
    for message in {str(warning.message) for warning in caught}:
        log.warning("%s", message)
    return content.getvalue()


@cache
def _style() -> dict[str, object]:
    return {
        "font.family": usual_families(),
        "font.size": 9,
        "savefig.dpi": DOTS_AN_INCH,
        "svg.hashsalt": "boun-ti",
        "pdf.fonttype": 42,  # journals refuse the default, Type 3
        "text.parse_math": False,
        "text.color": INK,
        "axes.labelcolor": MUTED,
        "axes.edgecolor": RULE,
        "axes.axisbelow": True,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "axes.titleweight": "bold",
        **{f"axes.spines.{side}": False for side in ("left", "right", "top")},
        "grid.color": "#e8ebef",
        "legend.frameon": False,
        "ytick.major.pad": 6,
        **{f"{axis}tick.color": MUTED for axis in "xy"},
        **{f"{axis}tick.labelsize": 8.5 for axis in "xy"},
        **{f"{axis}tick.major.size": 0 for axis in "xy"},
    }
