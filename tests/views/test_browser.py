"""The pages, in Debian's Chromium."""

import csv
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from boun_ti.measurement.judges.store import LabelStore
from boun_ti.views.event import PageOptions
from boun_ti.views.report import write_report

expect.set_options(timeout=30_000)


@contextmanager
def opened(browser, address, **settings):
    """Give a page, and check afterwards that no markup ran, no script failed and nothing else was asked for."""
    with browser.new_context(**settings) as context:
        page, faults, requests = context.new_page(), [], []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        yield page
        assert page.evaluate("window.ran") is None
        assert page.locator("img").count() == 0
        assert not faults
        assert all(url.startswith((address, "blob:")) for url in requests)


def click_cell(page, title, window, windows=4):
    canvas = page.locator(".topic", has=page.get_by_title(title, exact=True)).locator("canvas").first
    size = canvas.bounding_box()
    canvas.click(position={"x": size["width"] * (window + 0.5) / windows, "y": size["height"] / 2})


def test_a_report_works_with_the_network_off(browser, timeline, event, tmp_path):
    report = write_report(timeline, tmp_path / "report.html", PageOptions(title=event.markup))
    with opened(browser, report.as_uri(), offline=True) as page:
        panel = page.locator(".panel")
        expect(page.locator("h1")).to_have_text(event.markup)
        click_cell(page, "Otter", 1)
        expect(panel).to_contain_text("20:02–20:04")
        expect(panel.locator(".terms")).to_contain_text("otter")
        expect(panel.get_by_role("link")).to_have_attribute("href", "https://en.wikipedia.org/wiki/Otter")
        assert panel.locator(".post p").first.text_content() in event.texts[60:120]

        page.keyboard.press("ArrowRight")
        expect(panel).to_contain_text("No post in this window names this title.")
        click_cell(page, event.subjects[2], 2)
        expect(panel.locator("h3")).to_have_text(event.subjects[2])
        expect(panel.locator(".post").first).to_contain_text(event.markup)
        page.get_by_role("button", name="Cosine similarity").click()
        expect(page.locator(".key")).to_contain_text("Cosine similarity")

        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").click()
        rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
        assert [row["title"] for row in rows] == [
            ("'" if title[0] == "=" else "") + title for title in timeline.rows["title"]
        ]


@pytest.mark.parametrize("options", [{"window": "2m", "by": "side"}, {}], ids=["groups", "no windows"])
def test_a_report_without_text_fits_a_phone(browser, rank, tmp_path, options):
    report = write_report(rank(**options), tmp_path / "report.html", PageOptions(texts=False))
    with opened(browser, report.as_uri(), viewport={"width": 360, "height": 740}) as page:
        expect(page.locator(".panel")).to_be_hidden()
        page.get_by_title("Chess", exact=True).click()
        expect(page.locator(".panel .terms")).to_contain_text("chess")
        assert page.locator(".post").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_labels_outlive_a_killed_server(browser, serving, event, tmp_path):
    def start_judging(page):
        page.get_by_role("link", name="Judge topics").click()
        page.get_by_label("Your name").fill("Ada")
        page.keyboard.press("Enter")
        page.get_by_label("Set of posts").select_option(index=2)
        expect(page.locator(".cloud")).to_contain_text("teapot")

    with ExitStack() as server, opened(browser, server.enter_context(serving())) as page:
        click_cell(page, "Otter", 1)
        page.get_by_label("Search the posts").fill("said77")
        expect(page.locator(".found .post")).to_have_text([event.texts[77]])

        start_judging(page)
        expect(page.locator(".post").first).to_contain_text(event.markup)
        titles = page.locator(".answers li > span").all_text_contents()
        for key in ["n", "u", "y", *"n" * (len(titles) - 1)]:
            page.keyboard.press(key)
        expect(page.locator(".finish")).to_contain_text(f"{len(titles)} of {len(titles)} saved")

        server.close()
        page.locator(".answers .no").first.click()
        expect(page.get_by_role("alert")).to_contain_text("was not saved")
        expect(page.locator(".answers .no").first).to_have_attribute("aria-pressed", "false")

    with serving() as address, opened(browser, address) as page:
        start_judging(page)
        expect(page.locator(".answers [aria-pressed=true]")).to_have_text(["Yes", *["No"] * (len(titles) - 1)])
    stored = LabelStore(tmp_path / "labels.sqlite").labels_by("ada")
    assert {title: relevant for (_, title), relevant in stored.items()} == {
        title: title == titles[0] for title in titles
    }
