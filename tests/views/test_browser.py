"""The pages, in Debian's Chromium."""

import csv
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

import boun_ti
from boun_ti import Timeline
from boun_ti.measurement.judges.store import LabelStore
from boun_ti.views.options import PageOptions
from boun_ti.views.report.writing import write_report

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


def test_a_theme_is_written_labelled_and_corrected(browser, serving, event, rank, tmp_path):
    def label(page, posts):
        for _ in range(posts):
            # To this coder, the chess posts are on the theme too, so the raw quarter is truly a half.
            page.keyboard.press(
                "y" if page.locator("blockquote").inner_text().startswith(("#otter", "#chess")) else "n"
            )

    theme = f"Play {event.markup}"
    with serving() as address, opened(browser, address) as page:
        page.get_by_role("link", name="Themes").click()
        page.get_by_label("Name of a new theme").fill(theme)
        page.get_by_label("Its first title or word").fill("Oter")
        page.get_by_role("button", name="Add theme").click()
        expect(page.get_by_role("alert")).to_contain_text("The nearest: 'Otter'")
        page.get_by_label("Its first title or word").fill("Otter")
        page.get_by_role("button", name="Add theme").click()
        expect(page.locator(".found mark").first).to_have_text("#otter")
        expect(page.locator("table")).to_contain_text("25.0%not labelled")

        page.get_by_label("Posts to draw").fill("60")
        page.get_by_role("button", name="Draw a sample").click()
        page.get_by_label("Your name").fill("Ada")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("0 of 60")
        label(page, 25)
        expect(page.get_by_role("status")).to_have_text("25 of 60 labelled by Ada, all saved")
        page.reload()
        expect(page.get_by_role("status")).to_contain_text("25 of 60")
        label(page, 35)
        expect(page.get_by_role("status")).to_have_text("60 of 60 labelled by Ada, all saved")

    row = Timeline(rank(codebook=tmp_path / "codebook.toml")).validate(tmp_path / "labels.sqlite").iloc[0]
    assert (row["title"], row["labelled"]) == (theme, 60)
    assert 0.25 < row["low"] < 0.5 < row["high"]
    shown = f"{row['estimate']:.1%}{row['low']:.1%} to {row['high']:.1%}"
    with serving() as address, opened(browser, address) as page:
        expect(page.locator("#themes")).to_contain_text(shown)
        page.get_by_role("link", name="Themes").click()
        expect(page.locator("table")).to_contain_text(shown)


def test_a_label_that_is_not_saved_is_asked_again(browser, serving, tmp_path):
    (tmp_path / "codebook.toml").write_text('[themes.Play]\nwords = ["otter"]')
    with serving() as address, opened(browser, address) as page:
        page.request.post(f"{address}api/themes/samples", data={"theme": "Play", "size": 5})
        page.goto(f"{address}label#theme=Play")
        page.get_by_label("Your name").fill("Ada")
        page.keyboard.press("Enter")
        first = page.locator("blockquote").inner_text()
        (tmp_path / "labels.sqlite").rename(tmp_path / "moved")
        page.keyboard.press("y")
        expect(page.get_by_role("alert")).to_contain_text("not saved")
        expect(page.get_by_role("status")).to_contain_text("0 of 5")
        assert page.locator("blockquote").inner_text() == first


def test_a_report_has_a_table_of_themes(browser, rank, tmp_path):
    (tmp_path / "book.toml").write_text('[themes.Fur]\nwords = ["fur"]\n[themes.Otters]\ntitles = ["Otter"]')
    timeline = Timeline(rank(window="2m", codebook=tmp_path / "book.toml"))
    sheet = timeline.sample("Otters", 240)
    report = timeline.report(tmp_path / "report.html", sheet.assign(label=sheet["row"] < 120))
    with opened(browser, report.as_uri(), offline=True) as page:
        expect(page.locator("#themes tr", has_text="Otters")).to_contain_text("25.0%50.0%")
        expect(page.get_by_role("link", name="Themes")).to_have_attribute("href", "#themes")
        expect(page.locator(".together")).to_contain_text("Fur with Otters")
        expect(page.locator(".together")).to_contain_text("4.0 times chance")


@pytest.mark.parametrize(
    ("text", "words", "marked"),
    [
        ("Otters and hotter days", ["otter"], ["Otters"]),
        ("新的iPhone比苹果电脑便宜", ["iphone", "苹果", "("], ["iPhone", "苹果"]),
    ],
)
def test_words_are_marked_in_any_script(browser, timeline, tmp_path, text, words, marked):
    with opened(browser, write_report(timeline, tmp_path / "report.html", PageOptions()).as_uri()) as page:
        page.evaluate("([text, words]) => document.body.replaceChildren(postItem(text, words))", [text, words])
        assert page.locator("mark").all_text_contents() == marked
        assert page.locator("p").text_content() == text


def test_an_unlikely_title_heads_a_story_in_no_view(browser, town, command, tmp_path):
    index, posts = boun_ti.open_index(town / "wiki"), town / "export.csv"
    stories = index.stories(posts)
    guesses = stories.titles().query("confidence < 0.5 and story <= 10")
    assert len(guesses) and stories.to_pandas().set_index("story").titles[guesses.story].sum() == []
    assert "Town meeting" in guesses.title.tolist()
    assert "Town meeting" not in stories._repr_html_() + command("stories", posts, "--index", town / "wiki")[1]
    with opened(browser, index.timeline(posts).report(tmp_path / "report.html").as_uri()) as page:
        headings = page.locator("summary b").all_text_contents()
        assert {"Flood · River", *(f"Story {story}" for story in guesses.story)} <= {*headings}
