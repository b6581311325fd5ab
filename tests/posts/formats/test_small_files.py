import gzip
import json
import random

import pytest

from boun_ti.posts import reader

HEADER = "id,date,text\n"


def post(number, **fields):
    return {"id": number, "date": "2012-10-25", "text": f"post {number}"} | fields


@pytest.fixture
def inputs(monkeypatch):
    """The names of the inputs that are parsed."""
    names, timed_records, read_file = [], reader.timed_records, reader.read_file
    monkeypatch.setattr(reader, "timed_records", lambda *given: names.append(given[1].name) or timed_records(*given))
    monkeypatch.setattr(reader, "read_file", lambda *given: names.append(given[2].name) or read_file(*given))
    return names


def assert_as_if_apart(together, read, files):
    alone = [read(file) for file in files]
    for part in ("texts", "times", "ids"):
        assert getattr(together, part) == [value for one in alone for value in getattr(one, part)]
    assert together.account.notes == [note for one in alone for note in one.account.notes]


def test_small_files_together_give_what_each_gives_alone(tmp_path, saved, read, inputs):
    contents = [json.dumps(post(1)), json.dumps(post(2), indent=2), gzip.compress(json.dumps(post(3)).encode())]
    contents += [json.dumps({"Post Text": "odd name", "date": "2012-10-26"}), "plain text"]
    contents += [HEADER + '4,2012-10-25,"two\nlines"', HEADER + "5,2012-10-27,five\r\n", HEADER]
    contents += [HEADER + '6,2012-10-25,"opens\n', HEADER + '7,2012-10-25,closes"\n']
    files = [saved(content, f"{number:02}") for number, content in enumerate(contents)]
    together = read(tmp_path)
    assert len(inputs) == 6
    assert_as_if_apart(together, read, files)
    assert together.account.read == 9


def test_a_fault_or_a_note_names_its_own_file(tmp_path, saved, read, refusal):
    saved([post(1)], "a.csv")
    broken = saved(json.dumps(post(2)) + '\n{"text": "cut', "b.jsonl")
    assert read(tmp_path).notes.startswith(str(broken))
    saved(json.dumps(post(2)).encode() + b'\n{"text": "caf\xe9"}', "b.jsonl")
    assert refusal(tmp_path).startswith(str(broken))


def test_one_file_does_not_settle_the_dates_of_another(tmp_path, saved, refusal):
    saved(HEADER + "1,25/10/2012,one\n", "a.csv")
    saved(HEADER + "2,03/10/2012,two\n", "b.csv")
    assert "b.csv has ambiguous dates" in refusal(tmp_path, window="1d")


@pytest.mark.parametrize("is_table", [True, False])
def test_joined_files_each_settle_their_own_dates(tmp_path, saved, read, inputs, is_table):
    chance, files = random.Random(0), []
    spellings = ["{}/10/2012 10:00", "10/{}/2012 10:00", "{}.10.2012", "{}/10/12", "2012-10-{:02}"]
    for number in range(30):
        dates = [spellings[number % 5].format(chance.randint(1, 16)) for _ in range(number % 3 + 1)]
        rows = HEADER + "".join(f'{number},{date},"two\nlines"\n' for date in dates)
        files.append(saved(rows if is_table else [post(number, date=date) for date in dates], f"{number:02}.csv"))
    together = read(tmp_path)
    assert len(inputs) == 1
    assert all(word in together.notes for word in ("ambiguous", "dots"))
    assert_as_if_apart(together, read, files)


def test_a_blank_row_does_not_shift_dates_to_the_next_file(tmp_path, saved, read):
    files = [saved(HEADER + ",,\n1,25/10/2012,one\n", "a.csv"), saved(HEADER + "2,03/10/2012,two\n", "b.csv")]
    assert_as_if_apart(read(tmp_path), read, files)


def test_plain_texts_are_joined_but_not_with_tables_or_with_what_needs_mending(tmp_path, saved, read, inputs):
    contents = ["10,000 came", "\ufeff20,000 left\r\n", "30,000 stayed\n\n", 'a "quote', "<p>markup</p>", "1 <b> 2"]
    contents += ["2012-10-25 10:00|no header\n", "text\nunder a header\n", "1\n00:00:01,000 --> 00:00:02,000\na cue\n"]
    files = [saved(content, f"posts{number}.txt") for number, content in enumerate(contents)]
    together = read(tmp_path)
    assert len(inputs) == len(files) - 3
    assert_as_if_apart(together, read, files)
