import shutil
from pathlib import Path

import pandas as pd
import pytest

import boun_ti
from boun_ti import InputError
from boun_ti.measurement.judges.store import LabelStore
from boun_ti.measurement.options import SampleOptions
from boun_ti.measurement.samples.drawing import draw_sample
from boun_ti.measurement.samples.store import SampleStore


def estimate(timeline, labels):
    return timeline.validate(labels).loc[0, ["estimate", "low", "high", "labelled"]].tolist()


def test_a_sheet_is_blind_and_the_same_in_any_order_of_posts(survey):
    sheet = survey.whole.sample("Water", 100)
    assert list(sheet) == ["row", "text", "label", "theme", "key"]
    assert sheet["label"].isna().all()
    assert sheet["text"].tolist() == survey.posts["text"][sheet["row"]].tolist()
    assert sheet["key"].str[-8:].nunique() == 100
    assert not sheet["row"].is_monotonic_increasing
    assert survey.timeline(survey.posts[::-1]).sample("Water", 100)["text"].tolist() == sheet["text"].tolist()
    assert survey.whole.sample("Water", 100, seed=1)["row"].tolist() != sheet["row"].tolist()


def test_a_sheet_is_read_as_spreadsheets_save_it(survey, tmp_path):
    sheet = survey.labelled()
    saved = sheet.assign(label=sheet["label"].map({True: " Yes", False: "N"}), row=sheet["row"].map("{:,}".format))
    saved = saved.sort_values("text").rename(columns=str.title).assign(Notes="")
    saved.to_csv(tmp_path / "a.csv", sep=";", index=False, encoding="cp1252")
    sheet.to_excel(tmp_path / "b.xlsx", startrow=2, engine="xlsxwriter")
    for labels in tmp_path / "a.csv", tmp_path / "b.xlsx", sheet.astype({"label": float}), sheet.set_index("row"):
        assert estimate(survey.whole, labels) == estimate(survey.whole, sheet)


def test_rows_left_empty_or_deleted_are_not_taken_for_no(survey):
    sheet = survey.labelled()
    part = estimate(survey.whole, sheet[:200])
    assert estimate(survey.whole, sheet.assign(label=sheet["label"][:200])) == part
    assert part[1] < survey.posts["truth"].mean() < part[2]


def test_a_sheet_that_was_sorted_or_filtered_must_be_finished(survey):
    sheet = survey.labelled()
    for is_done in sheet["row"] < 1500, sheet["text"].str.contains("flood"):
        with pytest.raises(InputError, match="not a random part"):
            survey.whole.validate(sheet.assign(label=sheet["label"][is_done]))


def test_labels_outlast_a_change_of_the_theme(survey, tmp_path):
    (tmp_path / "book.toml").write_text('[themes.water]\nwords = ["qa*"]')
    _, low, high, _ = estimate(survey.timeline(codebook=tmp_path / "book.toml"), survey.labelled())
    assert low < survey.posts["truth"].mean() < high < low + 0.12


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sheet: sheet.assign(row=sheet["row"] + 1), "not that of the post"),
        (lambda sheet: sheet.assign(row=10**9), "not that of the post"),
        (lambda sheet: sheet.assign(key=sheet["key"].tolist()[::-1]), "not that of the post"),
        (lambda sheet: sheet.assign(key="x"), "not a key"),
        (lambda sheet: sheet.assign(text="Something else entirely"), "another text"),
        (lambda sheet: sheet.drop(columns="key"), "no key column"),
        (lambda sheet: sheet.assign(label="maybe"), "row 1 under the header: 'maybe' is not a label"),
        (lambda sheet: sheet.assign(label=None), "no post of the sample has a label"),
        (lambda sheet: sheet.assign(label=sheet["label"].map({True: "yes"})), "never no"),
        (lambda sheet: pd.concat([sheet, sheet.assign(label=~sheet["label"])]), "both yes and no"),
        (lambda sheet: sheet.assign(theme="News"), "the labels are of 'news'"),
    ],
)
def test_a_sheet_that_would_mislead_is_refused(survey, change, message):
    with pytest.raises(InputError, match=message):
        survey.whole.shares("Water", labels=change(survey.labelled(50)))


def test_labels_of_other_posts_are_refused(survey):
    with pytest.raises(InputError, match="drawn from other posts"):
        survey.timeline(survey.posts[:-1]).shares("Water", labels=survey.labelled())


def test_most_coders_decide_and_their_agreement_is_given(survey):
    sheet = survey.labelled()
    stray = sheet["label"] ^ (sheet.index < 30)
    wide = sheet.rename(columns={"label": "label ada"}).assign(**{"label bo": sheet["label"], "label cy": stray})
    rows = survey.whole.validate(wide)
    assert rows.equals(survey.whole.validate([sheet, sheet, sheet.assign(label=stray)]))
    assert estimate(survey.whole, wide) == estimate(survey.whole, sheet)
    assert rows.loc[0, ["coders", "labelled_twice"]].tolist() == [3, 300]
    assert 0.8 < rows["alpha"][0] < 0.9


def test_a_released_file_of_labels_takes_samples_and_keeps_its_own(survey, tmp_path):
    released = next((Path(__file__).parent / "examples").glob("*.sqlite"))
    path = Path(shutil.copy(released, tmp_path))
    store = SampleStore(LabelStore(path), survey.whole.labelling.population.digest)
    assert store.read().is_empty()
    assert path.read_bytes() == released.read_bytes()
    store.add(
        draw_sample(survey.whole.labelling.population, survey.whole.tables.matches("Water"), SampleOptions(size=40)), 0
    )
    for key, label in survey.labelled(40)[["key", "label"]].itertuples(index=False):
        store.label("Water", key, "ada", label)
    assert estimate(survey.whole, path) == estimate(survey.whole, survey.labelled(40))
    assert boun_ti.evaluate(path).equals(boun_ti.evaluate(released))
    with pytest.raises(InputError, match="no sample of these posts"):
        survey.timeline(survey.posts[:-1]).validate(path)


def test_the_commands_go_from_a_sample_to_a_paragraph(survey, command, tmp_path):
    path, record = tmp_path / "sheet.csv", tmp_path / "record.json"
    drawing = "sample", *survey.arguments, "--theme", "Water", "--size", 300, "--out", path
    assert command(*drawing)[0] == 0
    assert pd.read_csv(path)["key"].tolist() == survey.labelled()["key"].tolist()
    survey.labelled().to_csv(path, index=False)
    assert "may hold labels" in command(*drawing)[2]

    share = survey.whole.validate(path).iloc[0]
    asked = "topics", *survey.arguments, "--shares", "Water", "--labels", path
    assert "one of the inputs" in command(*asked, "--record", path)[2]
    assert f"{share['estimate']:.3f}  {share['low']:.3f}" in command(*asked, "--record", record)[1]
    assert f"{share['recall']:.3f}" in command("validate", *survey.arguments, "--labels", path)[1]
    paragraph = command("methods", record)[1]
    assert paragraph.strip() == survey.whole.methods(path)
    for fact in "3,150 posts", "labelled 300 texts", f"recall was {share['recall']:.2f}", "Korn, E. L.":
        assert fact in paragraph
    assert "Krippendorff" not in paragraph
    assert "raw counts" in survey.whole.methods()
    assert "not a file of --record" in command("methods", path)[2]


@pytest.mark.parametrize("options", [{"window": "1h", "by": "side"}, {}], ids=["curves", "bars"])
def test_a_plot_says_whether_it_is_corrected_and_carries_its_intervals(survey, options):
    timeline, sheet = survey.timeline(**options), survey.labelled()
    raw, corrected = timeline.plot(["Water"]), timeline.plot(["Water"], labels=sheet)
    assert "raw" in raw.texts[1].get_text()
    assert "corrected by labels, with 95% intervals" in corrected.texts[1].get_text()
    axes, highs = corrected.axes[0], timeline.shares("Water", labels=sheet)["high"]
    drawn = [bar.get_y() + bar.get_height() for bar in axes.patches] if options else axes.lines[0].get_xdata()[1:]
    assert sorted(drawn) == pytest.approx(sorted(highs))
