"""The header reader and the real client agree on which headers are in force."""

from contextlib import suppress

import pytest

from remediate.model import Root
from remediate.passes.guard.header_hook import with_hook
from remediate.skills.header import Header, HeaderEditError, tool_list
from remediate.skills.skill import Place, Skill
from remediate.verify.client import conversation
from remediate.verify.defuse import defused
from remediate.verify.sandbox import PLUGIN, PROJECT, sandbox
from remediate.verify.script import Turn, load, shell, write

KEY = "disallowed-tools"
LOCK = "\n".join(tool_list(KEY, ["Edit", "Write"])) + "\n"
BODY = "\nFirst.\n\nThe body has loaded.\n"
GUARD = ".claude/hooks/remediate"


def header(*lines, opening="---\n", closing="---\n"):
    """`@LOCK@` is where a lock would be appended by hand."""
    return opening + "".join(f"{line}\n" for line in lines) + "@LOCK@" + closing + BODY


def crlf(text):
    return text.replace("\n", "\r\n")


READ = {
    "valid": header("description: a"),
    "bom": "\ufeff" + header("description: a"),
    "crlf": crlf(header("description: a")),
    "trailing-space": header("description: a", opening="--- \n", closing="--- \n"),
    "colon": header("description: a: b"),
    "brackets": header("argument-hint: [a] [b]"),
    "backtick": header("description: `a` b"),
    "at": header("description: @a b"),
    "tab": header("metadata:", "\ta: b"),
    "duplicate": header("description: a", "description: b"),
    "colon-crlf": crlf(header("description: a: b")),
    "other-hooks": header("hooks:", "  PreToolUse:", "    - matcher: Read", "      hooks: []"),
}
DROPPED = {
    "colon-flow-crlf": crlf(header("description: a: b", "hooks: {PreToolUse: []}")),
    "quote-and-more": header('description: "a" and b'),
    "nested-quotes": header('description: "a "b" c"'),
    "unclosed-quote": header('description: "a'),
    "unindented": header("description: a", "goes on"),
    "wrapped-colon": header("description: a", "  b: c"),
    "nested-colon": header("metadata:", "  a: b: c"),
    "example": header("description: a", "<example>", "user: b", "</example>"),
    "blank-first": header("description: a", opening="\n---\n"),
    "comment-first": header("description: a", opening="<!-- a -->\n---\n"),
    "unclosed": header("description: a", closing=""),
    "dots": header("description: a", closing="...\n"),
    "rule-in-value": header("description: a --- b"),
    "rule-in-block": header("description: |", "  a", "  ---", "  b"),
    "rule-in-comment": header("description: a", "# ---"),
    "rule-in-quotes": header('description: "a --- b"'),
}


def by_hand(text):
    return text.replace("@LOCK@", crlf(LOCK) if "\r" in text else LOCK)


def by_us(text):
    text = Header("x", text.replace("@LOCK@", "")).with_tools(KEY, ["Edit", "Write"])
    key = "disable-model-invocation"
    return with_hook(Header("x", Header("x", text).with_block(key, [f"{key}: true"])), GUARD)


def as_verified(text):
    place = Place("x", "x", Root("project", ""), False)
    return defused(Skill(place, text), keeps_our_hook=False)


WRITTEN = {name: by_hand(text) for name, text in (READ | DROPPED).items()} | {
    "no-header": BODY,
    "cancelled": f"---\n{LOCK}{KEY}: WebFetch\n---\n{BODY}",
    "colon-flow-list": f"---\ndescription: a: b\n{KEY}: [Edit, Write]\n---\n{BODY}",
    "before-rule": f"---\n{LOCK}description: a --- b\n---\n{BODY}",
}
EDITED = READ | {"no-header": BODY}


@pytest.fixture(scope="module", params=["project", "plugin"])
def refused(request, client):
    """For each skill, the tools that the client refuses."""
    folder, prefix = (PLUGIN, "p:") if request.param == "plugin" else (f"{PROJECT}/.claude", "")
    skills = dict(WRITTEN)
    for name, text in EDITED.items():
        with suppress(HeaderEditError):  # which fails that one's test
            skills[f"ours-{name}"] = by_us(text)
    if not prefix:
        skills |= {f"copy-{name}": as_verified(text) for name, text in WRITTEN.items()}
    files = {f"{folder}/skills/{name}/SKILL.md": text for name, text in skills.items()}
    files[f"{folder}/skills/lower/skill.md"] = BODY
    files[f"{PLUGIN}/.claude-plugin/plugin.json"] = '{"name": "p"}'
    files[f"{PROJECT}/{GUARD}/guard.sh"] = "exit 2"
    found = {}
    with sandbox(files) as box, conversation(client, box) as talk:
        for name in (*skills, "lower"):
            more = [shell("git status")] if name.startswith("ours-") else []
            turns = [Turn(f"/{prefix}{name}", [write(name), *more], "has loaded.")]
            turns += [Turn("Go on.", [load(prefix + name)])] if more else []
            for turn in (*turns, Turn("/clear")):
                talk.play(turn)
            if turns[0].was_seen:
                found[name] = {call.tool for turn in turns for call in turn.calls if call.failed}
        is_case_blind = (box.top / folder / "skills/lower/SKILL.md").exists()
    assert ("lower" in found) == is_case_blind
    return found


@pytest.mark.parametrize("name", WRITTEN)
def test_a_lock_is_in_force_just_when_we_say_so(name, refused):
    is_locked = "Write" in Header("x", WRITTEN[name]).tools(KEY)
    assert is_locked == (name in READ or name in ("colon-flow-list", "before-rule"))
    assert refused[name] == ({"Write"} if is_locked else set())
    if "copy-valid" in refused:
        assert refused[f"copy-{name}"] == refused[name]


@pytest.mark.parametrize("name", EDITED)
def test_each_key_that_we_add_is_in_force(name, refused):
    assert refused[f"ours-{name}"] == {"Write", "Bash", "Skill"}


@pytest.mark.parametrize("name", DROPPED)
def test_we_add_no_key_to_a_header_that_the_client_drops(name):
    with pytest.raises(HeaderEditError):
        by_us(DROPPED[name])
