"""The stories of a page, and the titles that a reader adds to its heatmap."""

import json

import pytest
from playwright.sync_api import expect

from boun_ti.views.options import PageOptions
from boun_ti.views.report import event as event_page
from boun_ti.views.report.event import event_data, page_stories
from boun_ti.views.report.writing import write_report
from tests.views.test_browser import opened


def data_of(timeline, **options):
    page = PageOptions(**options)
    return event_data(timeline, page, page_stories(timeline, page))


def test_each_subject_is_a_story_at_its_own_time(timeline, event):
    stories = sorted(data_of(timeline)["stories"]["shown"], key=lambda story: story["peak"])
    assert [story["titles"][0]["title"] for story in stories] == event.subjects
    for turn, story in enumerate(stories):
        assert sum(story["curve"]) == story["posts"] == 60
        assert {text for text, _ in story["texts"]} <= {*event.texts[60 * turn : 60 * turn + 60]}
    assert data_of(timeline, stories=False)["stories"] is None


def test_without_text_stories_quote_nothing_and_name_no_group(rank):
    timeline = rank(window="2m", by="side")
    quoting, plain = (json.dumps(data_of(timeline, texts=texts)["stories"]) for texts in (True, False))
    assert all(word in quoting and word not in plain for word in ("said", "<b>left", '"names"'))
    assert '["Group 1", 0.5]' in plain


@pytest.mark.parametrize("width", [1280, 360])
def test_a_story_opens_to_its_posts(browser, timeline, event, tmp_path, width):
    report = write_report(timeline, tmp_path / "report.html")
    with opened(browser, report.as_uri(), viewport={"width": width, "height": 740}) as page:
        assert page.locator("h2").first.text_content() == "Stories"
        story = page.locator(".story").nth(2)
        story.locator("summary").click()
        expect(story.locator(".post").first).to_contain_text(event.markup)
        expect(story.locator(".story-titles")).to_contain_text(event.subjects[2])
        assert page.evaluate("document.documentElement.scrollWidth") == width


def add_title(page, typed):
    page.get_by_label("Add a title").fill(typed)
    page.keyboard.press("Enter")


def test_a_reader_adds_a_title_to_a_report(browser, timeline, tmp_path, monkeypatch):
    monkeypatch.setattr(event_page, "HEATMAP_ROWS", 1)
    drawn = data_of(timeline)["titles"][0]["title"]
    title, period = ("Chess", "20:06–20:08") if drawn == "Otter" else ("Otter", "20:02–20:04")
    with opened(browser, write_report(timeline, tmp_path / "report.html").as_uri()) as page:
        add_title(page, title.lower())
        expect(page.locator(".topic .name")).to_have_text([title, drawn])
        expect(page.locator(".panel")).to_contain_text(period)
        expect(page.locator(".panel .figures")).to_contain_text("100%")
        add_title(page, "Filler 3")
        expect(page.locator(".adder")).to_contain_text("no counts for that title")


def test_the_server_searches_a_story_and_adds_any_title(browser, serving, event):
    with serving() as address, opened(browser, address) as page:
        story = page.locator(".story").nth(1)
        story.locator("summary").click()
        expect(story).to_contain_text("60 posts, 60 distinct")
        story.get_by_label("Search the posts").fill("said77")
        expect(story.locator(".post")).to_have_text([event.texts[77]])
        add_title(page, "filler 3")
        expect(page.locator(".panel h3")).to_have_text("Filler 3")
        add_title(page, "No such thing")
        expect(page.locator(".adder")).to_contain_text("the index has no article")
