import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from remediate.skills.json_file import append_item, line_of, load, remove

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a"\\]},\n繁\u2028', max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text("xy:{", max_size=2), inner, max_size=3)
    ),
    max_leaves=6,
)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"a": [1]}', '{"a": [1, "x"]}'),
        ('{"a":[]}', '{"a":["x"]}'),
        ("{}\n", '{\n  "a": ["x"]\n}\n'),
        ('{\n "b": [\n  "y"\n ]\n}', '{\n "b": [\n  "y"\n ],\n "a": [\n  "x"\n ]\n}'),
        ('{\n\t"a": [\n\t\t1\n\t]\n}', '{\n\t"a": [\n\t\t1,\n\t\t"x"\n\t]\n}'),
        ('{\n    "a": []\n}', '{\n    "a": [\n        "x"\n    ]\n}'),
        (
            '\ufeff{\r\n "b": 1.50\r\n}',
            '\ufeff{\r\n "b": 1.50,\r\n "a": ["x"]\r\n}',
        ),
        ('{"a": [1], "a": [2]}', '{"a": [1], "a": [2, "x"]}'),
    ],
)
def test_an_item_is_added_in_the_style_of_the_file(before, after):
    assert append_item(before, ["a"], "x") == after


@given(VALUES, st.lists(VALUES, max_size=3), VALUES, st.sampled_from([None, 0, 2, "\t"]), st.data())
def test_removing_what_was_added_restores_every_byte(other, items, value, indent, data):
    text = json.dumps({"a": [other, {"b": items}], "z": other}, indent=indent, ensure_ascii=False)
    text = data.draw(st.sampled_from([text, f"\ufeff{text}\n".replace("\n", "\r\n")]))
    added = append_item(text, ["a", 1, "b"], value)
    assert load(added) == {"a": [other, {"b": [*items, value]}], "z": other}
    assert remove(added, ["a", 1, "b", len(items)]) == text
    assert load(remove(added, ["a", 0]))["a"] == [{"b": [*items, value]}]


@pytest.mark.parametrize("text", ['{\n"a": 1,}', "{\n// note\n}", '{"NaN":\nNaN}', '{"a": 1}\n{}'])
def test_invalid_json_is_refused_with_its_line(text):
    with pytest.raises(ValueError, match="line 2"):
        load(text)


def test_deep_nesting_is_refused():
    with pytest.raises(ValueError, match="Nested too deeply"):
        load("[" * 200_000)


@pytest.mark.parametrize("text", ['{"a": {"b": 1}}', '{"a": null}', "[]"])
def test_a_value_of_another_type_is_never_overwritten(text):
    with pytest.raises(ValueError, match="`a"):
        append_item(text, ["a", "b"], "x")


def test_line_of_an_entry():
    assert line_of('{\n "a": [\n  1,\n  2]}', ["a", 1]) == 4
