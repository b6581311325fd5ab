import io
from xml.etree import ElementTree

import matplotlib
import numpy as np
import polars as pl
import pytest

from boun_ti.corpus.loading import read_corpus
from boun_ti.errors import InputError
from boun_ti.hashtags.annotate import annotate_hashtags
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.views.axis import TimeAxis
from boun_ti.views.grid import RAMP, Layout, TopicGrid, peak_windows
from boun_ti.views.notebook import timeline_html
from boun_ti.views.options import PlotOptions
from boun_ti.views.plots.bursts import hashtag_plot
from boun_ti.views.plots.curves import curves
from boun_ti.views.plots.figures import label, save_figure
from boun_ti.views.plots.heatmap import heatmap, pooled


def cells_of(figure):
    axes = figure.axes[1]
    titles = [" ".join(text.get_text().split()) for text in axes.get_yticklabels()]
    return dict(zip(titles, axes.collections[0].get_array().tolist(), strict=True))


def test_the_heatmap_reads_in_time(timeline, event):
    assert list(cells_of(heatmap(timeline, options=PlotOptions(topics=4)))) == event.subjects


def test_the_heatmap_shows_shares_or_on_request_cosines_under_the_volume(timeline):
    figure = heatmap(timeline, ["otter"])
    assert cells_of(figure) == {"Otter": pytest.approx(timeline.shares(["Otter"])["share"].to_list())}
    assert [bar.get_height() for bar in figure.axes[0].patches] == [60] * 4
    cosines = cells_of(heatmap(timeline, "Otter", PlotOptions(value="cosine")))
    assert cosines == {"Otter": pytest.approx(timeline.scores(["Otter"])["score"].to_list())}


def test_curves_have_a_named_line_for_each_group(rank):
    timeline = rank(window="2m", by="side")
    figure = curves(timeline, ["Otter", "Chess"])
    shares = timeline.shares(["Chess"]).filter(group="<b>left")["share"].to_list()
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["<b>left", "_$right$"]
    assert figure.axes[1].get_lines()[0].get_ydata().tolist() == pytest.approx(shares)


@pytest.mark.parametrize("window", [None, "1d"])
def test_a_single_time_has_bars(rank, window):
    timeline = rank(window=window)
    widths = [bar.get_width() for bar in heatmap(timeline, ["Otter"]).axes[0].patches]
    assert widths == pytest.approx(timeline.shares(["Otter"])["share"].to_list())


def test_labels_stay_text_whatever_the_users_settings(rank, event, tmp_path):
    # Read as TeX, the title's unknown command would stop the drawing.
    with matplotlib.rc_context({"text.usetex": True}):
        figure = heatmap(rank(window="2m", by="side"), event.subjects, PlotOptions(title=r"$\oops$ --><script>"))
        save_figure(figure, tmp_path / "plot.svg")
    figure.savefig(io.BytesIO(), dpi=20)
    assert not [
        node for node in ElementTree.parse(tmp_path / "plot.svg").iter() if node.tag.endswith(("script", "img"))
    ]


def test_nothing_falls_outside_the_picture(rank):
    title = "A HEADING THAT SAYS WHERE THE POSTS CAME FROM, WHO GATHERED THEM, AND WHAT THE READER SHOULD SEE"
    figure = heatmap(rank(window="1m", by="side"), options=PlotOptions(title=title))
    assert figure.texts[0].get_text().split() == title.split()
    figure.draw_without_rendering()
    drawn = figure.get_tightbbox()
    assert 0 <= drawn.x0 < 0.3
    assert 0 <= drawn.y0 < 0.3
    assert figure.get_figwidth() - 0.3 < drawn.x1 <= figure.get_figwidth()


def test_a_hashtags_posts_stand_above_its_entitys_page_views(timeline, tmp_path):
    posts = [{"text": "#otter river fur", "created_at": f"2024-05-01T{hour:02}:30:00Z"} for hour in (1, 2, 2, 2, 3, 4)]
    # A file is named for the end of its hour. That of 03:00 to 04:00 is missing.
    for hour, views in ((2, 10), (3, 90), (5, 20)):
        (tmp_path / f"pageviews-20240501-{hour:02}0000").write_text(f"en Otter {views} 0\n")
    options = HashtagOptions(tag="otter", window="1h", pageviews=tmp_path)
    corpus = read_corpus(posts, options, timeline.index.language)
    counts, views = hashtag_plot(annotate_hashtags(timeline.index, corpus, options), "#Otter").axes
    heights, line = np.array([bar.get_height() for bar in counts.patches]), views.get_lines()[0].get_ydata()
    assert views.get_title("left") == "Page views of Otter"
    assert heights[heights > 0].tolist() == [1, 3, 1, 1]
    assert line[heights > 0].tolist() == pytest.approx([10, 90, np.nan, 20], nan_ok=True)


def test_the_ending_picks_the_format_and_a_notebook_gets_a_picture(timeline, tmp_path):
    figure = curves(timeline, "Otter")
    for name, mark in (("plot.PNG", b"\x89PNG"), ("plot.pdf", b"%PDF")):
        save_figure(figure, tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(mark)
    figure.savefig(tmp_path / "own.pdf")
    assert b"/Type3" not in (tmp_path / "own.pdf").read_bytes()
    assert figure._repr_png_()[0].startswith(b"\x89PNG")
    with pytest.raises(InputError, match=r"posts\.csv must end in \.png"):
        save_figure(figure, tmp_path / "posts.csv")


def test_a_peak_of_one_window_survives_among_thousands():
    values = np.zeros((1, 5000))
    values[0, 1234], values[0, 1235] = 0.9, np.nan
    edges, columns = pooled(values, 600)
    assert columns.shape[1] <= 600
    assert columns[0, np.searchsorted(edges, 1234, "right") - 1] == 0.9


def test_among_many_windows_a_long_run_places_a_title_and_a_stray_post_does_not():
    slots, values = np.arange(1000), np.zeros((1, 1000))
    values[0, 100], values[0, 700:720], values[0, 705] = 1, 0.5, 0.6
    axis = TimeAxis.of(pl.Series(slots).cast(pl.Datetime("us")), 1)
    layout = Layout(axis, slots, np.zeros(1000, int), [""], np.full(1000, 3))
    assert peak_windows(TopicGrid(["Otter"], np.array([False]), values, 1), layout).tolist() == [705]


def test_long_titles_that_differ_at_the_end_stay_apart():
    title = "Opinion polling in the constituencies of the north and of the islands for the general election of {}"
    one, other = (label(title.format(year), 42) for year in (2010, 2015))
    assert one != other
    assert set(one.split()) - set(title.split()) == {"…", "2010"}
    assert [len(line) <= 42 for line in one.split("\n")] == [True, True]


def test_the_colour_scale_darkens_steadily():
    lightness = np.array([matplotlib.colors.to_rgb(colour) for colour in RAMP]) @ [0.21, 0.72, 0.07]
    assert (np.diff(lightness) < -0.05).all()


def test_posts_that_match_no_article_give_a_message(rank):
    with pytest.raises(InputError, match="nothing to show"):
        heatmap(rank(["zzz qqq"]))


def test_a_notebook_shows_titles_as_text(timeline):
    html = timeline_html(timeline)
    assert "&lt;img src=x" in html
    assert "<img" not in html
