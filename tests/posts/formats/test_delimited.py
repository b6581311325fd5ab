import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.posts.formats import blocks

ROWS = [
    ["id", "created_at", "text", "user"],
    ["1", "2012-10-25 21:34:06", "Big Bird, again; and | again", "ann"],
    ["2", "2012-10-25 21:35:00", 'a "café"\nand more', "bob"],
    ["3", "2012-10-25 21:36:59", "# of votes", "cy"],
]
TEXTS, TIMES = [row[2] for row in ROWS[1:]], [row[1] for row in ROWS[1:]]


def written(rows, separator=",", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return file.getvalue()


VARIANTS = {
    **{f"separator {separator!r}": written(ROWS, separator) for separator in ",;\t|"},
    "sep line": "sep=:\n" + written(ROWS, ":"),
    "windows": written(ROWS).replace("\n", "\r\n"),
    "old mac": written(ROWS).replace("\n", "\r"),
    "doubled returns": written(ROWS, lineterminator="\r\r\n"),
    "no last line end": written(ROWS).rstrip(),
    "all quoted": written(ROWS, quoting=csv.QUOTE_ALL),
    "backslashes": written(ROWS, quoting=csv.QUOTE_ALL).replace('""café""', '\\"café\\"'),
    "spaces": written(ROWS, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "letter case": written([["ID", " Created At", "TWEET TEXT ", "User"], *ROWS[1:]]),
    "empty rows": written([[], [""] * 4, ROWS[0], [], ROWS[1], [""] * 4, [" "], *ROWS[2:], [], [""] * 4]),
    "title": written([["Tweets", "", "", ""], ["Exported", "2012-11-01"], ["My best tweet, this time"], [], *ROWS]),
    "title and semicolons": "Tweets, October\n" + written(ROWS, ";"),
    "comments": '# id, text and "more\n' * 40 + written(ROWS, "\t"),
    "index column": written([[str(number or ""), *row] for number, row in enumerate(ROWS)]),
    "row names": written([ROWS[0][1:], *ROWS[1:]]),
    "last separator": written([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "joined files": written(ROWS[:2]) + "\ufeff" + written([ROWS[0], *ROWS[2:]]),
    "no header": written(ROWS[1:]),
    **{encoding: ("\ufeff" + written(ROWS)).encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be")},
}


@pytest.mark.parametrize("name", ["posts.csv", "posts"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_table_as_people_save_it_reads_as_a_clean_one(variant, name, saved, read):
    result = read(saved(VARIANTS[variant], name), window="2m")
    assert (result.texts, result.times, result.account.read) == (TEXTS, TIMES, 3)


@given(
    st.lists(st.text('ab ,;|\t\n"\\é', min_size=1).map(lambda text: f"x{text}x"), min_size=1, max_size=12),
    st.sampled_from(",;"),
    st.integers(40, 200),
)
def test_whatever_the_csv_module_writes_is_read_back(tmp_path_factory, read, texts, separator, block):
    path = tmp_path_factory.mktemp("csv") / "posts.csv"
    path.write_bytes(written([["id", "text", "n"], *([1, text, 2] for text in texts)], separator).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_BYTES", block)
        assert read(path).texts == texts


@pytest.mark.parametrize("separator", ",\t")
def test_a_stray_quote_is_text_and_swallows_no_rows(separator, saved, read):
    texts = ['"One step": a story', 'he is 6" tall', '"never closed', "plain", 'she said "no"', '"also open']
    content = "".join(f"{number}{separator}{text}\n" for number, text in [("id", "text"), *enumerate(texts)])
    assert read(saved(content)).texts == texts


def test_quotes_at_the_ends_of_two_posts_do_not_join_the_rows_of_a_tsv(saved, read):
    assert read(saved('id\ttext\n1\t"opens\n2\tplain\n3\tcloses"\n')).texts == ['"opens', "plain", 'closes"']
    assert read(saved('id\ttext\n1\t"one post\nof two lines"\n')).texts == ["one post\nof two lines"]


def test_an_unquoted_separator_stays_in_a_last_column_and_spoils_any_other(saved, read):
    assert read(saved("id,text\n1,one, two,, three\n2,four\n")).texts == ["one, two,, three", "four"]
    assert read(saved("text\none, two\nthree; four\n")).texts == ["one, two", "three; four"]
    result = read(saved("text,date\none, two,2012-10-25\nthree,2012-10-25\n"))
    assert (result.texts, result.account.skipped) == (["three"], {"malformed": 1})


@pytest.mark.parametrize(
    "lines",
    [
        ["Good morning, nice post", "Yes, indeed"],
        ["my first tweet, good time", "nothing here", "text", "date, text", "nor here"],
        ["[BREAKING] a fire", "{sigh}"],
        ['"Quoted" at the start', '"all of it"', "a|b", "# of votes"],
        ["2012-10-25", "was the day"],
        ["tweets"],
    ],
)
def test_plain_text_is_never_taken_for_a_table(lines, saved, read):
    assert read(saved("\n\n".join(lines), "posts.txt")).texts == lines


def test_a_first_post_is_not_taken_for_a_header(saved, read):
    assert read(saved("1,nice post\n2,and another\n3,the last\n")).texts == ["nice post", "and another", "the last"]


def test_one_column_needs_no_header(saved, read):
    assert read(saved('# 1\n"one, two"\nthree four\n')).texts == ["# 1", "one, two", "three four"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("id,when,msg_a,msg_b\n1,x,a b,c d\n", {}, "has no text column. It has: id, when, msg_a, msg_b. Name one with"),
        ("Posts\nid,msg\n1,a b\n2,c d\n3,e f\n", {}, "has no text column. It has: id, msg."),
        ("msg\na b\n", {}, "has no text column. It has: msg."),
        ("text,body\na,b\n", {}, "several columns that could be the text: text, body. Name one with --text-column"),
        ("text,text\na,b\n", {}, "several columns that could be the text"),
        ("clean_text,raw_text\na,b\n", {}, "several columns that could be the text"),
        ("1,a b,c d\n2,e f,g h\n", {}, "could be the text: 2, 3. Name one with --text-column"),
        ("id,text\n1,a\n", {"text_column": "msg"}, "has no column 'msg'. It has: id, text."),
        ("id,text\n1,a\n", {"window": "1h"}, "has no time column. It has: id, text. Name one with --time-column"),
        ("text,user_created\na,2012-10-25\n", {"window": "1h"}, "has no time column"),
        ("text,start_time,sent_date\na,2012-10-25,2012-10-26\n", {"window": "1h"}, "several columns of times"),
        ("id,text\n1,a\n", {"by": "user"}, "has no column 'user'"),
    ],
)
def test_an_unclear_table_gets_the_cause_and_the_option(content, options, cause, saved, refusal):
    assert cause in refusal(saved(content), **options)


def test_options_name_columns_in_any_case_or_by_number(saved, read):
    result = read(saved("When,Msg,text\n2012-10-25,one,x\n"), text_column="msg", time_column="WHEN")
    assert (result.texts, result.times) == (["one"], ["2012-10-25 00:00:00"])
    result = read(saved("1351200846,a b,c d\n1351200847,e f,g h\n"), text_column="3", time_column="1")
    assert (result.texts, result.times[0]) == (["c d", "g h"], "2012-10-25 21:34:06")


def test_a_lone_likely_name_is_used_and_noted(saved, read):
    result = read(saved("UserName,OriginalTweet\nann,one\n"))
    assert result.texts == ["one"] and "The text is from 'OriginalTweet'." in result.account.lines()


def test_a_column_name_is_never_a_pattern(saved, read):
    assert read(saved("*,^.*$,text\n1,2,one\n"), by="^.*$").posts.groups.tolist() == ["2"]


def test_a_named_encoding_is_used_and_its_gaps_are_noted(saved, read):
    result = read(saved(b"text\ncaf\xe9 \x9d\n"), encoding="cp1252")
    assert result.texts == ["café \ufffd"] and "not cp1252" in result.notes


def test_plain_text_has_no_times(saved, refusal):
    assert "is plain text" in refusal(saved("one post\nand another\n", "posts.txt"), window="2m")


def test_twarc_csv_line_breaks_are_restored(saved, read):
    assert read(saved("conversation_id,author_id,__twarc.url,text\n1,1,1,one\\ntwo\n")).texts == ["one\ntwo"]


def test_quotes_at_the_ends_of_two_posts_do_not_join_rows_that_start_with_ids_or_times(saved, read):
    for start in ("261497893210234880", "2012-10-25 21:34", "7,25/10/2012"):
        rows = "".join(f"{start},{text}\n" for text in ('"opens', "plain", 'closes"'))
        assert read(saved("n," * start.count(",") + "key,text\n" + rows)).texts == ['"opens', "plain", 'closes"']
    assert read(saved('id,text\n1,"prices\n1,000 dollars"\n')).texts == ["prices\n1,000 dollars"]


def test_rows_that_a_spreadsheet_saved_as_one_cell_each_are_read(saved, read):
    result = read(saved(written([[row] for row in (written([row])[:-1] for row in ROWS)])))
    assert (result.texts, result.times) == (TEXTS, TIMES)


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("1,a b,ann\n2,c d,bob\n3,tweet,cy\n4,e f,di\n5,g h,ed\n", ["a b", "c d", "tweet", "e f", "g h"]),
        ("1,tweet,a b\n2,reply,c d\n3,tweet,e f\n", ["a b", "c d", "e f"]),
        ("I love it\nreally so\ntweet\nmore\n", ["I love it", "really so", "tweet", "more"]),
        ("1,2012-10-25,你好\n2,2012-10-25,世界\n", ["你好", "世界"]),
        ("Post Text\na b\n", ["a b"]),
        ("Content,Date\n\nid,date,text,lang\n1,2012-10-25,a b,en\n", ["a b"]),
        ("tweet,text\n123,a b\n124,c d\n", ["a b", "c d"]),
        ("text,full_text,retweet_text\nNA,NA,NA\ncut…,long,None\nRT @a: cut…,NA,whole\n", ["NA", "long", "whole"]),
    ],
)
def test_the_header_and_the_text_are_told_from_what_resembles_them(content, texts, saved, read):
    assert read(saved(content)).texts == texts


@pytest.mark.parametrize("first", ["Great content, thanks", "Yes, indeed", '{"quoted"} is odd, no'])
def test_sentences_with_a_comma_each_are_plain_text(first, saved, read):
    lines = [first, *["Well, fine"] * 8]
    assert read(saved("\n".join(lines), "posts.txt")).texts == lines


def test_joined_tables_whose_columns_differ_are_refused(saved, refusal):
    assert "second header" in refusal(saved("id,text\n1,one\ntext,id\ntwo,2\n"))


def test_neither_a_count_nor_a_missing_value_marks_a_repost(saved, read):
    assert read(saved("text,retweet\none,5\ntwo,1\n"), reposts="drop").texts == ["one", "two"]
    assert read(saved("text,retweet\none,True\ntwo,False\n"), reposts="drop").texts == ["two"]
    assert read(saved("text,retweet_text\none,NA\ntwo,whole\n"), reposts="drop").texts == ["one"]


def test_three_letter_language_codes_are_those_of_two(saved, read):
    assert read(saved("text,lang\none,eng\ntwo,spa\n"), language="en").texts == ["one"]


@pytest.mark.parametrize("last", ["e f", "e;f"])
def test_a_table_saved_again_by_a_spreadsheet_that_expected_semicolons_is_read(last, saved, read):
    cells = [line.split(";") for line in ["id,text", "1,a b", '2,"c, d"', f"3,{last}"]]
    padded = [row + [""] * (len(cells[-1]) - len(row)) for row in cells]
    assert read(saved(written(padded, ";"))).texts == ["a b", "c, d", last]


@pytest.mark.parametrize(
    "content", ["user,posts,about\nann,5,a b\nbob,7,c d\n", "tweet,about\nhttps://a.b/1,a b\nhttps://a.b/2,c d\n"]
)
def test_counts_and_links_are_not_taken_for_the_text(content, saved, refusal):
    assert "--text-column" in refusal(saved(content))


def test_texts_that_start_and_end_with_line_breaks_are_not_taken_for_wrapped_rows(saved, read):
    assert read(saved(written([["id", "text", "bio"], [1, "a b\n", "\nc"], [2, "d", "e"]]))).texts == ["a b", "d"]
