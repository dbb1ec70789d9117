import pytest

from remediate.skills.header import Header, HeaderEditError

KEY = "disallowed-tools"


def merged(lines):
    text = Header("x", f"---\n{lines}\n---\nBody\n").with_tools(KEY, ["Edit", "Edit(**)"])
    return text.removeprefix("---\n").removesuffix("\n---\nBody\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (": Bash(a, b), Read", ": Bash(a, b), Read, Edit, Edit(**)"),
        (": Bash(a b) Read", ": Bash(a b) Read Edit Edit(**)"),
        (': "Read, Edit"  # why', ': "Read, Edit, Edit(**)"  # why'),
        (": [Read]", ": [Read, Edit, Edit(**)]"),
        (': ["Read"] # why', ': ["Read", "Edit", "Edit(**)"] # why'),
        (": [\n  Read,\n]", ": [\n  Read, Edit, Edit(**),\n]"),
        (":\n- Read\n# next\nname: x", ":\n- Read\n- Edit\n- Edit(**)\n# next\nname: x"),
        (":\n    - Read # why", ":\n    - Read # why\n    - Edit\n    - Edit(**)"),
        (": >-\n  Read", ": >-\n  Read, Edit, Edit(**)"),
        (": []", ":\n  - Edit\n  - Edit(**)"),
    ],
)
def test_tools_are_merged_in_the_key_s_own_style(before, after):
    assert merged(KEY + before) == KEY + after


def test_the_other_spelling_and_the_last_duplicate_are_the_ones_extended():
    assert merged("disallowedTools: Read") == "disallowedTools: Read, Edit, Edit(**)"
    assert merged(f"{KEY}: A\n{KEY}: B") == f"{KEY}: A\n{KEY}: B, Edit, Edit(**)"


@pytest.mark.parametrize(
    "line",
    ["description: a: b", "argument-hint: [a] [b]", "description: `x` y", "a: @b", "a:\n\tb: c"],
)
def test_invalid_yaml_that_the_client_tolerates_is_edited_and_never_repaired(line):
    assert merged(line) == f"{line}\n{KEY}:\n  - Edit\n  - Edit(**)"


@pytest.mark.parametrize(
    "text",
    [
        '---\ndescription: "a" and b\n---\n',
        '---\ndescription: "unclosed\n---\n',
        "---\ndescription: a\nwrapped on\n---\n",
        "---\ndescription: a\n  b: c\n---\n",
        "---\r\ndescription: a: b\r\nhooks: {a: b}\r\n---\r\n",
        "\n---\nname: x\n---\n",
        "<!-- note -->\n---\nname: x\n---\n",
        "---\nname: x\n",
        "---\nname: x\n...\n",
        "---\ndescription: a --- b\n---\n",
        "---\n# ---\nname: x\n---\n",
        '---\ndescription: "a --- b"\n---\n',
    ],
)
def test_a_header_that_the_client_drops_or_cuts_short_is_not_edited(text):
    header = Header("x", text)
    assert header.problem
    with pytest.raises(HeaderEditError):
        header.with_tools(KEY, ["Edit"])


def test_a_bom_and_line_ends_stay():
    text = Header("x", "\ufeff--- \r\nname: 中\r\n---\r\nBody").with_tools(KEY, ["Edit"])
    assert text == f"\ufeff--- \r\nname: 中\r\n{KEY}:\r\n  - Edit\r\n---\r\nBody"


@pytest.mark.parametrize("text", ["Body\n", "\ufeffBody\r\n", "---\nname: x\n---\n\nBody\n"])
def test_removing_a_key_undoes_adding_it(text):
    added = Header("x", text).with_block("hooks", ["hooks:", "  a: b"])
    assert Header("x", added).values["hooks"] == {"a": "b"}
    assert Header("x", added).without("hooks") == text
