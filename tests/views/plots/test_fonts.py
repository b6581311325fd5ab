import io
from pathlib import Path

import matplotlib
import pytest
from wcwidth import wcswidth

from boun_ti.views.options import PlotOptions
from boun_ti.views.plots import fonts
from boun_ti.views.plots.figures import label
from boun_ti.views.plots.heatmap import heatmap

SHIPPED = Path(matplotlib.get_data_path(), "fonts", "ttf")


@pytest.fixture
def only_stix(monkeypatch, tmp_path):
    """The system has a broken font, one of boxes, and one with the script letters that the usual fonts lack."""
    (tmp_path / "broken.ttf").write_text("no font")
    paths = [tmp_path / "broken.ttf", *SHIPPED.glob("LastResort*"), *SHIPPED.glob("STIXGeneral*")]
    monkeypatch.setattr(fonts.font_manager, "findSystemFonts", lambda: list(map(str, paths)))
    monkeypatch.setattr(fonts, "usual_families", lambda: ["DejaVu Sans"])
    fonts._installed.cache_clear()
    yield
    fonts._installed.cache_clear()


def test_text_falls_back_on_an_installed_font_that_has_it(timeline, only_stix, caplog):
    figure = heatmap(timeline, options=PlotOptions(title="𝓞𝓽𝓽𝓮𝓻𝓼"))
    figure.savefig(io.BytesIO())
    assert figure.texts[0].get_fontfamily() == ["DejaVu Sans", "STIXGeneral"] and not caplog.records


def test_one_warning_names_the_fonts_to_install(timeline, only_stix, caplog):
    heatmap(timeline, options=PlotOptions(title="水獺 カワウソ 수달 นาก")).savefig(io.BytesIO())
    (message,) = caplog.messages
    assert message.endswith("Install Noto Sans CJK and Noto Sans Thai.")


def test_labels_are_fitted_by_the_room_that_they_take():
    lines = label("全国人民代表大会" * 9, 20).split("\n")
    assert len(lines) == 2 and max(map(wcswidth, lines)) <= 20 and lines[1].endswith("大会")
