import bz2
import gzip
import json
from datetime import UTC, datetime

import numpy as np
import pytest

from boun_ti.errors import InputError
from boun_ti.wikipedia.pageviews.files import read_pageviews
from boun_ti.wikipedia.pageviews.recordings import DAY, HOUR
from boun_ti.wikipedia.site import Site

SITE = Site("enwiki", article_path="https://en.wikipedia.org/wiki/")
ALWAYS = [(0, 2**62)]
nan = np.nan


def moment(*date):
    return int(datetime(*date, tzinfo=UTC).timestamp()) * 1_000_000


def series(folder, titles, step, bins, start=(2016, 3, 1), site=SITE):
    views = read_pageviews([folder], site, dict.fromkeys(titles, ALWAYS))
    return views.series(titles, moment(*start) + step * np.arange(bins + 1))


def write_hour(folder, hour, text, kind="pageviews"):
    (folder / f"{kind}-20160301-{hour:02}0000.gz").write_bytes(gzip.compress(text.encode()))


def test_a_name_gives_the_end_of_its_hour_and_what_is_missing_is_not_zero(tmp_path):
    write_hour(tmp_path, 1, "en Otter 5 0\n")
    write_hour(tmp_path, 2, "en Stoat 1 0\n")
    write_hour(tmp_path, 4, "en Otter 7 0\n")
    np.testing.assert_equal(series(tmp_path, ["Otter", "Mink"], HOUR, 4), [[5, 0, nan, 7], [nan] * 4])


def test_missing_and_repeated_hours_do_not_move_a_days_views(tmp_path):
    write_hour(tmp_path, 1, "en Otter 5 0\n")
    write_hour(tmp_path, 1, "en Otter 5 0\n", "pagecounts")
    write_hour(tmp_path, 9, "en Otter 5 0\n")
    assert series(tmp_path, ["Otter"], DAY, 1).tolist() == [[120]]


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_spellings_and_mobile_views_add_up_but_not_other_wikis(tmp_path, start, end):
    lines = ["en Éa_(b) 1 0", "en %C3%89a%20%28b%29 2 0", "en éa_(b) 4 0", "en.m Éa_(b) 8 0", "", "en", "en Éa_(b) x 0"]
    others = ["de Éa_(b) 100 0", "en.d Éa_(b) 100 0", "en.m.d Éa_(b) 100 0", "en Éa_(B) 100 0"]
    write_hour(tmp_path, 1, start + end.join(lines + others))
    assert series(tmp_path, ["Éa (b)"], HOUR, 1).tolist() == [[15]]
    wiktionary = Site(article_path="https://en.wiktionary.org/wiki/")
    assert series(tmp_path, ["Éa (b)"], HOUR, 1, site=wiktionary).tolist() == [[200]]


def test_letters_are_hours_in_a_daily_file_and_bots_are_left_out(tmp_path):
    text = b'en.wikipedia Otter 9 desktop 5 A2C3\nen.wikipedia Otter null mobile-web 1 C1\nen.wikipedia Otter desktop 4 X4\nen.wikipedia "\\"A1\\"" 7 desktop 6 B6\n'  # noqa: E501
    for agent in ("user", "spider"):
        (tmp_path / f"pageviews-20160301-{agent}.bz2").write_bytes(
            bz2.compress(text.replace(b"A2", b"A2" if agent == "user" else b"A90"))
        )
    otter, quoted = series(tmp_path, ["Otter", '"A1"'], HOUR, 24)
    assert otter.tolist() == [2, 0, 4, *[0] * 20, 4]
    assert quoted[:3].tolist() == [0, 6, 0]


def test_letters_are_days_in_a_monthly_file(tmp_path):
    (tmp_path / "pageviews-201603-user").write_text("en.wikipedia Otter 9 desktop 12 A2\\3_7\n")
    np.testing.assert_equal(series(tmp_path, ["Otter"], DAY, 32)[0], [2, *[0] * 26, 3, 0, 0, 7, nan])


def test_a_saved_reply_has_zeros_only_between_its_days(tmp_path):
    item = {"project": "en.wikipedia", "article": "Sea_otter", "granularity": "daily"}
    items = [item | {"timestamp": "2016030200", "views": 3}, item | {"timestamp": "2016030400", "views": 8}]
    (tmp_path / "reply.json").write_text(json.dumps({"items": items}))
    np.testing.assert_equal(series(tmp_path, ["Sea otter"], DAY, 5)[0], [nan, 3, 0, 8, nan])


def test_files_outside_the_spans_and_checksums_are_not_opened(tmp_path):
    write_hour(tmp_path, 1, "en Otter 5 0\n")
    write_hour(tmp_path, 9, "<html>")
    (tmp_path / "md5sums.txt").write_text("x")
    start = moment(2016, 3, 1)
    views = read_pageviews([tmp_path], SITE, {"Otter": [(start, start + HOUR)]})
    assert views.series(["Otter"], np.array([start, start + HOUR])).tolist() == [[5]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("views.txt", b"en Otter 5 0", "name tells its time"),
        ("pageviews-20160301-010000.gz", b"<html>Not found</html>", "not a page-view dump"),
        ("pageviews-20160301-010000.gz", gzip.compress(b"en Otter 5 0\n" * 99)[:-12], "cut off"),
        ("pageviews-20160301-010000", b"en Otter 5 0\nen Stoat 12", "cut off"),
        ("pageviews-20161301-010000.gz", b"", "impossible date"),
        ("reply.json", b'{"title": "Not found."}', "lacks 'items'"),
        ("reply.json", b"[1", "not a daily reply"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_pageviews([tmp_path / name], SITE, {"Otter": ALWAYS})


def test_real_files_give_the_sum_of_their_lines(shared):
    folder = shared / "wikipedia" / "pageviews"
    start = moment(2012, 10, 30, 1)
    views = read_pageviews([folder], SITE, {"Hurricane Sandy (2012)": [(start, start + HOUR)], "Foobar": []})
    with gzip.open(folder / "hourly" / "pagecounts-20121030-020000.gz", "rt", errors="replace") as lines:
        spellings = ("en Hurricane_Sandy_(2012) ", "en Hurricane_Sandy_%282012%29 ")
        expected = sum(int(line.split()[2]) for line in lines if line.startswith(spellings))
    assert views.series(["Hurricane Sandy (2012)"], np.array([start, start + HOUR])).tolist() == [[expected]]
    assert views.series(["Foobar"], moment(2015, 7, 1) + DAY * np.arange(3)).min() > 0
