import json


def test_inspect_shows_the_maker_the_columns_and_the_first_posts(command, tmp_path):
    statuses = [
        {"id": number, "created_at": "2024-05-06T10:00:00Z", "spoiler_text": "", "content": text, "visibility": shown}
        for number, (text, shown) in enumerate(
            [("Between us", "direct"), ("<p>Rain\x1b[2J</p>", "public"), ("Sun", "public")]
        )
    ]
    (tmp_path / "posts.json").write_text(json.dumps(statuses))
    status, out, _ = command("inspect", tmp_path / "posts.json", "--first", "1", "--timezone", "+02:00")
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert status == 0
    assert lines[:2] == ["maker Mastodon", "columns id, created_at, spoiler_text, content, visibility"]
    assert "text 'spoiler_text+content'" in lines and "used 2, skipped 1 (private: 1)" in out
    assert lines[-1] == "1 2024-05-06T12:00:00+02:00 1 Rain [2J"
    assert "Between us" not in out and "Sun" not in out


def test_inspect_lists_the_columns_of_a_file_that_it_cannot_read(command, tmp_path):
    (tmp_path / "posts.csv").write_text("id,label\n1,a\n2,b\n")
    status, _, err = command("inspect", tmp_path / "posts.csv")
    assert status == 1 and "It has: id, label." in err
