"""Plots time against the size of the index, and against the number of posts."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter, StrMethodFormatter

# Each line's seconds at each size.
Lines = dict[str, dict[int, float]]

OURS, PEER, SECOND = "#1b6ca8", "#c2571a", "#2e8b57"


def plot_growth(by_articles: Lines, by_posts: Lines, articles: int, threads: int, path: Path) -> None:
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    left, right = figure.subplots(1, 2)
    _draw(left, by_articles, [(PEER, "-"), (PEER, "--"), (OURS, "-"), (OURS, "--")])
    left.set(title="270,000 posts in 45 windows", xlabel="spliced articles", ylabel=f"seconds on {threads} threads")
    _draw(right, by_posts, [(SECOND, "-"), (OURS, "-")])
    right.set(title=f"File to titles, on {articles:,} spliced articles", xlabel="posts, at 6,000 a window")
    figure.savefig(path, dpi=110)


def _draw(axes: Axes, lines: Lines, styles: list[tuple[str, str]]) -> None:
    for (name, points), (colour, dashes) in zip(lines.items(), styles, strict=True):
        axes.loglog(list(points), list(points.values()), dashes, marker="o", color=colour, label=name)
    for axis, formatter in (axes.xaxis, EngFormatter(sep="")), (axes.yaxis, StrMethodFormatter("{x:g}")):
        axis.set_major_locator(LogLocator(subs=(1, 3)))
        axis.set_major_formatter(formatter)
        axis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
