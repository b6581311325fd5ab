import gzip
import tracemalloc
from xml.sax.saxutils import escape

import pytest

from boun_ti.errors import InputError
from boun_ti.wikipedia.history.revisions import Change, read_changes

DAY = 86_400_000_000
SPAN = (9 * DAY, 19 * DAY)  # 10 to 19 January 1970


def page(title, revisions, extra="", parent=None):
    parts = [f"<page><title>{title}</title><ns>0</ns><id>1</id>{extra}"]
    for number, (day, text) in enumerate(revisions):
        parent_id = f"<parentid>{number or parent}</parentid>" if number or parent else ""
        body = '<text deleted="deleted" />' if text is None else f"<text>{escape(text)}</text>"
        time = f"<timestamp>1970-01-{day:02}T12:00:00Z</timestamp>"
        parts.append(f"<revision><id>{number + 1}</id>{parent_id}{time}{extra}{body}</revision>")
    return "".join(parts) + "</page>"


def dump(*pages):
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo/>{"".join(pages)}</mediawiki>'


@pytest.fixture
def change(tmp_path):
    def read(revisions, **options):
        path = tmp_path / "history.xml.gz"
        path.write_bytes(
            gzip.compress(
                dump(
                    page("Stoat", [(12, "other"), (13, "pages"), (14, "are skipped")]),
                    page("Otter", revisions, **options),
                ).encode()
            )
        )
        changes = read_changes([path], {"Otter": [SPAN]})
        assert set(changes) <= {("Otter", SPAN)}
        return changes.get(("Otter", SPAN))

    return read


def test_the_change_runs_from_the_last_revision_before_to_the_last_within(change):
    assert change([(1, "a"), (5, "a b"), (11, "a b c"), (15, "a b c d"), (25, "e")]) == Change("a b", "a b c d")


@pytest.mark.parametrize(
    "revisions",
    [
        [(1, "a"), (11, "a spam"), (12, "a")],
        [(1, "a"), (11, "a spam"), (12, "a spam spam"), (13, "a")],
        [(1, "a"), (19, "a spam"), (21, "a")],
        [(1, "a b c"), (9, "spam"), (11, "a b c")],
        [(1, "a"), (11, "a spam"), (12, "a"), (13, "a spam"), (14, "a")],
        [(1, "a"), (11, ""), (12, None)],
    ],
    ids=["within", "several", "reverted later", "restored", "edit war", "blanked and hidden"],
)
def test_reverted_text_is_not_added(change, revisions):
    assert change(revisions) is None


def test_an_edit_after_a_revert_counts(change):
    assert change([(1, "a"), (11, "a spam"), (12, "a"), (13, "a b")]) == Change("a", "a b")


def test_a_page_made_in_the_period_is_all_new(change):
    assert change([(11, "a"), (12, "a b")]) == Change("", "a b")
    assert change([(1, "#REDIRECT [[Stoat]]"), (12, "a b")]) == Change("", "a b")


def test_a_history_that_lacks_its_start_adds_no_old_text(change):
    assert change([(11, "a")], parent=77) is None
    assert change([(11, "a"), (12, "a b")], parent=77) == Change("a", "a b")


def test_unknown_elements_and_other_slots_are_skipped(change):
    extra = "<future><id>x</id></future><content><role>aux</role><text>slot</text></content>"
    assert change([(1, "a"), (11, "a b")], extra=extra) == Change("a", "a b")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<html>301</html>",
        "a,b\n1,2",
        dump(page("Otter", [(1, "a")]))[:-30],
        dump(page("Otter", [(77, "a")])),
        dump(page("Otter", [(1, ""), (12, "")])),
        '<?xml version="1.0" encoding="nonesuch"?>' + dump(),
    ],
    ids=["empty", "html", "csv", "cut off", "no such day", "stub", "unknown encoding"],
)
def test_a_bad_file_is_named(tmp_path, text):
    (tmp_path / "bad.xml").write_text(text)
    with pytest.raises(InputError, match=r"bad\.xml is not a"):
        read_changes([tmp_path / "bad.xml"], {"Otter": [SPAN]})


def test_memory_does_not_grow_with_the_history(tmp_path, change):
    change([(1, "a")])  # imports mwxml
    path = tmp_path / "long.xml"
    path.write_text(dump(page("Otter", [(11, f"{number} " + "x" * 20_000) for number in range(1000)])))
    tracemalloc.start()
    changes = read_changes([path], {"Otter": [SPAN]})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert changes["Otter", SPAN].after.startswith("999 ")
    assert peak < path.stat().st_size / 10


@pytest.mark.parametrize("name", ["history/finger-lakes.xml", "dumps/en-2021.xml.bz2", "dumps/it-2013.xml.gz"])
def test_real_dumps_with_nothing_wanted_are_read_through(shared, name):
    assert read_changes([shared / "wikipedia" / name], {"Otter": [SPAN]}) == {}
