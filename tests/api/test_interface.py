"""Holds the public calls, their options' dataclasses and the commands' flags together, and runs each example."""

import ast
import doctest
import inspect
import pickle
import pydoc
import re
import shutil
from datetime import timedelta
from pathlib import Path

import click
import numpy as np
import pytest

import boun_ti
from boun_ti import Index, Indexes, InputError, StoreError, Timeline
from boun_ti.api import keywords
from boun_ti.api.arguments import ARGUMENTS
from boun_ti.api.wording import with_keywords
from boun_ti.cli.main import command as commands
from boun_ti.topics.options import TopicOptions

EXPORTED = [getattr(boun_ti, name) for name in boun_ti.__all__]
# In the order in which their examples build on each other.
CLASSES = [Index, boun_ti.Topic, Timeline, boun_ti.Stories, boun_ti.Hashtags, Indexes, boun_ti.Timelines]
CALLS = [*filter(inspect.isfunction, EXPORTED)] + [
    member for kind in CLASSES for name, member in vars(kind).items() if inspect.isfunction(member) and name[0] != "_"
]
WITH_OPTIONS = [call for call in CALLS if hasattr(call, "options")]

# A command's flags that are options are exactly the keywords of these calls.
COMMANDS = {
    "index": [boun_ti.build_index],
    "background": [boun_ti.build_background],
    "topics": [Index.timeline, Index.follow],
    "links": [Index.links],
    "stories": [Index.stories, Index.follow_stories],
    "trending": [boun_ti.trending],
    "hashtags": [Index.hashtags],
}


def each(calls):
    return pytest.mark.parametrize("call", calls, ids=lambda call: call.__qualname__)


def parameters(call):
    return {name: own for name, own in inspect.signature(call).parameters.items() if name != "self"}


def options_shown(*calls):
    return {name for call in calls for name in parameters(call) if name in call.options.__dataclass_fields__}


def flags_of(name):
    found = commands.get_command(None, name).params
    return {flag.name: flag for flag in found if isinstance(flag, click.Option)}


@pytest.fixture(scope="module")
def index(town):
    return boun_ti.open_index(town / "wiki")


def test_every_exported_class_is_checked_here():
    assert {kind for kind in EXPORTED if inspect.isclass(kind) and not issubclass(kind, Exception)} == {*CLASSES}


@each(CALLS)
def test_help_shows_each_argument_with_a_type_and_explains_it(call):
    text = pydoc.plain(pydoc.render_doc(call))
    assert ">>> " in text
    for name, parameter in parameters(call).items():
        assert parameter.kind is not parameter.VAR_KEYWORD
        assert parameter.annotation not in (parameter.empty, "Any")
        assert re.search(rf"(?m)^ +{name}: .*\n +\S|`{name}`", text), name


@each(WITH_OPTIONS)
def test_a_type_checker_is_told_what_the_dataclass_declares(call):
    declared, written = call.options.__dataclass_fields__, inspect.unwrap(call)
    for name, parameter in parameters(written).items():
        if parameter.kind is parameter.VAR_KEYWORD:
            types = getattr(keywords, parameter.annotation.removeprefix("Unpack[")[:-1]).__annotations__
            # Inside the library a codebook may also be one that has been read.
            assert all(kind == declared[name].type for name, kind in types.items() if name != "codebook")
        elif name in declared:
            kind = eval(parameter.annotation, written.__globals__)
            if (call, name) in ((Index.follow, "window"), (Index.follow_stories, "window")):
                assert kind | None == declared[name].type
            else:
                assert (kind, parameter.default) == (declared[name].type, declared[name].default)


def test_every_option_is_shown_by_some_call():
    for options in {call.options for call in WITH_OPTIONS}:
        calls = [call for call in WITH_OPTIONS if issubclass(call.options, options)]
        assert set(inspect.get_annotations(options)) - {"corrected"} <= options_shown(*calls)


def test_several_indexes_take_what_one_does_but_for_what_belongs_to_one_wiki():
    for name in ("topics", "timeline", "links", "link_tables"):
        one, several = (options_shown(getattr(kind, name)) for kind in (Index, Indexes))
        assert one ^ several == {"codebook", "background", "scheduler"}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_a_flag_for_each_keyword_and_no_other(name):
    assert flags_of(name).keys() & COMMANDS[name][0].options.__dataclass_fields__.keys() == options_shown(
        *COMMANDS[name]
    )


@pytest.mark.parametrize(
    ("name", "call"),
    [
        *((name, calls[0]) for name, calls in COMMANDS.items()),
        ("sample", Timeline.sample),
        ("search", Index.search),
        ("suggest", Timeline.suggest),
    ],
)
def test_a_flag_has_the_default_of_its_keyword(name, call):
    flags = flags_of(name)
    for keyword, parameter in parameters(call).items():
        if keyword in flags and keyword not in ("index", "out", "theme"):
            assert flags[keyword].default == parameter.default, keyword


def test_the_report_command_has_each_keyword_of_a_report():
    assert options_shown(Timeline.report) - flags_of("report").keys() == {"texts"}  # which is --text


def test_every_shared_explanation_is_used():
    assert ARGUMENTS.keys() <= {name for call in CALLS for name in parameters(call)}


def test_the_examples_give_what_they_show(town, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(town, tmp_path / "here"))
    runner, names = doctest.DocTestRunner(), {}
    for documented in [*CLASSES, *CALLS]:
        examples = doctest.DocTestParser().get_doctest(documented.__doc__, names, documented.__qualname__, None, 0)
        assert runner.run(examples, clear_globs=False).attempted
        names = examples.globs
    assert not runner.failures


@pytest.mark.parametrize(
    ("given", "hint"),
    [
        ("windw", "window="),
        ("text_col", "text_column="),
        ("Top", "top="),
        ("time_zone", "timezone="),
        ("zzz", "posts, "),
    ],
)
def test_a_misspelt_keyword_suggests_the_right_one(index, given, hint):
    with pytest.raises(TypeError, match=rf"Index.timeline\(\) has no keyword {given}=. .*{hint}") as caught:
        index.timeline(["A flood"], **{given: "5m"})
    assert isinstance(caught.value, InputError)


def test_a_call_without_options_suggests_too(index):
    with pytest.raises(TypeError, match="Did you mean titles="):
        index.timeline(["A flood"]).shares(title="Flood")


@each(WITH_OPTIONS)
def test_a_value_of_the_wrong_type_is_refused_by_name(call):
    for name in options_shown(call):
        for wrong in (object(), [1.5], b"x"):
            with pytest.raises(InputError, match=f"^--{name.replace('_', '-')} takes"):
                call.options(**{name: wrong})


def test_values_need_not_be_in_their_plainest_form():
    options = TopicOptions(top=np.int64(3), standing=np.False_, method="Cosine", exclude=iter(["a", "b"]))
    assert options == TopicOptions(top=3, standing=False, method="cosine", exclude=("a", "b"))
    assert type(options.top) is int


@pytest.mark.parametrize(
    ("given", "in_python", "in_command"),
    [
        ({"top": 0}, "top= takes a whole number from 1 up, not 0.", "--top takes a whole number from 1 up, not 0."),
        ({"step": "1m"}, "step= needs window=.", "--step needs --window."),
        ({"window": "1m", "step": "2m"}, "step='2m' is longer than window='1m'", "--step '2m' is longer than --window"),
        ({"time_column": "district", "window": "1m"}, "with time_format=", "with --time-format"),
        ({"timezone": "x --top"}, "timezone= takes .* not 'x --top'", "--timezone takes .* not 'x --top'"),
    ],
)
def test_errors_name_keywords_in_python_and_flags_in_the_command(index, town, command, given, in_python, in_command):
    with pytest.raises(InputError, match=in_python) as caught:
        index.stories(town / "posts.csv", **given)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]
    status, _, notes = command("stories", town / "posts.csv", "--index", town / "wiki", *flags)
    assert status == 1 and re.search(in_command, notes)


def test_errors_of_streams_builds_and_results_name_keywords(index, town, tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"follow\(\) needs window="):
        next(index.follow(town / "posts.csv", None))
    with pytest.raises(StoreError, match="Add overwrite= to"):
        boun_ti.build_index(town / "articles.jsonl", town / "wiki")
    with pytest.raises(InputError, match="size= takes a whole number from 1 to 100,000"):
        index.timeline(town / "posts.csv", timedelta(minutes=5)).sample("Flood", 0)
    monkeypatch.setattr("boun_ti.index.reader.index_folder", lambda _: tmp_path)
    with pytest.raises(StoreError, match=r"Give open_index\(\) a folder, .*: boun-ti index --wiki simplewiki$"):
        boun_ti.open_index()


def test_an_error_is_not_buried_under_the_frames_of_the_engine(index):
    with pytest.raises(InputError) as caught:
        index.timeline(["A flood"], window=2)
    assert {entry.path.name for entry in caught.traceback} == {"test_interface.py", "forking.py", "calls.py"}


def test_notes_name_keywords(index):
    notes = index.timeline(
        [{"text": "A flood", "date": f"2026-03-{day}"} for day in (10, 11, 12)], window="1h"
    ).account.notes
    assert any("window='1d' suits it" in note for note in notes)


@pytest.mark.parametrize("text", ["a/--top.csv", "--top.csv is empty", "has 'say --top' in it", "run it with --json"])
def test_what_is_no_flag_of_ours_is_left_alone(text):
    assert with_keywords(text) == text


def test_every_flag_in_the_messages_below_the_calls_has_a_keyword():
    left = set()
    for file in Path(boun_ti.__file__).parent.rglob("*.py"):
        if not {"cli", "api"} & {*file.relative_to(Path(boun_ti.__file__).parent).parts}:
            nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            for node in nodes:
                if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
                    worded = with_keywords(node.value.replace("'", "")).partition(": boun-ti ")[0]
                    left |= {*re.findall(r"(?<!\S)--[a-z][a-z-]{3,}", worded)}
    # Those of `serve` and `methods`, which have no call, and one of WikiExtractor's.
    assert left == {"--allow-host", "--host", "--pool", "--port", "--record", "--json"}


@pytest.mark.parametrize("call", ["shares", "scores", "assignments", "heatmap", "plot"])
def test_a_number_in_place_of_titles_is_refused_in_words(index, call):
    with pytest.raises(boun_ti.InputError, match="titles are strings"):
        getattr(index.timeline(["The flood came"]), call)(3)
