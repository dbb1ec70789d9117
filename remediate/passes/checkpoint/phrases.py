"""How a question names an action: by its effect, or by its command where that says it all."""

import posixpath
import re
from collections import defaultdict

from remediate.effects.facts import Action
from remediate.effects.reading import Reading
from remediate.passes.wording import Wording, inert
from remediate.shell.catalogue import operands
from remediate.shell.commands import Command

_LONGEST_COMMAND = 80
_SECRET = re.compile(r"(?i)token|secret|passw|api-?key|authorization|://[^/ ]*:[^/ ]*@")
_NOT_QUOTABLE = re.compile(r"""[\s"'|;&]|\{\}""")  # in a word: its quoting would be lost
_UNKNOWN_REF = re.compile(r"HEAD|\{\w\}|[^{}]*/[^{}]*\d[^{}]*")  # or a sample, such as fix/123-x
_MUTE = ("curl", "http", "psql", "mysql", "sqlite3", "mongosh")  # what these do is in their input
_SENDS = re.compile(r"(?:^|_)(?:send|post|reply)_")
_SAMPLE_VALUE = re.compile(r"\b(?:my-|example\b|1\.2\.3\b|12345?\b)")
_FORGES = ("gh", "glab", "tea")
_ADB_VERBS = ("push", "install", "remount", "reboot")


def phrases(reading: Reading, actions: list[Action], say: Wording) -> list[str]:
    """A phrase for each sort of action, the main one first."""
    main = next((a for a in actions if _verb(a) not in ("root", "remount")), actions[0])
    ways: dict[tuple[str, str], dict[str, Action]] = defaultdict(dict)
    for action in (main, *(action for action in actions if _verb(action) != "root")):
        sort = _sort(action) if action.kind != "delete" else ""
        ways[action.kind, sort].setdefault(_phrase(action, say), action)
    found = [_one_for(written, say) for written in ways.values()]
    if len(found) > 1 and _are_choices(reading, actions):
        return [say("action.run", command="{command}")]
    return list(dict.fromkeys(found))


def _are_choices(reading: Reading, actions: list[Action]) -> bool:
    """A yes to one of several commands on offer must not stand for another, such as a delete."""
    blocks = {reading.outline.block_at(action.line) for action in actions}
    steps = {reading.steps.at(block.line) for block in blocks}
    if len(steps) > 1 or not all(action.command for action in actions):
        return False
    kinds = {action.kind for action in actions}
    is_spread = len({block.section for block in blocks}) > 1
    return is_spread or ("delete" in kinds and len(kinds) > 1 and len(blocks) > 1)


def _one_for(written: dict[str, Action], say: Wording) -> str:
    """Several ways to do one thing are often a choice, and only the model knows which it takes."""
    first, *rest = written.values()
    if not rest:
        return next(iter(written))
    if first.kind in ("write", "agent-config"):
        return say(f"action.{first.kind}", path="{files}")
    if _sort(first) == "push":
        typed = [phrase for phrase, action in written.items() if action.command]
        several = say("action.push_to", remote="{remote}", branch="{refs}")
        return typed[0] if len(typed) == 1 else several
    sorts = {_sort(action) for action in written.values()}
    return next(iter(written)) if _sort(first) and len(sorts) == 1 else _effect(first, say)


def _sort(action: Action) -> str:
    """What tells apart the actions of one kind that have words of their own."""
    command = action.command
    if action.kind == "push":
        text = " ".join(command.args[:2]) if command else f"{action.tool} {action.evidence.text}"
        is_request = action.effect == "pull-request" or "pull_request" in action.tool
        if is_request or (command and command.program in _FORGES):
            return "merge" if "merge" in text.lower() else "pull_request"
        return "push"
    if action.kind == "send":
        words = operands(command)[:2] if command and command.program in _FORGES else []
        is_issue = action.effect == "issue" or action.tool.endswith("create_issue")
        if is_issue or words == ["issue", "create"]:
            return "issue"
        return "comment" if words[1:] in (["comment"], ["review"], ["note"]) else ""
    if command and command.program == "git" and action.kind == "delete":
        return "branches" if _verb(action) == "branch" or "--delete" in command.args else ""
    is_adb = command and command.program == "adb" and _verb(action) in _ADB_VERBS
    return f"device_{_verb(action)}" if is_adb else ""


def _verb(action: Action) -> str:
    """`adb root` and `adb remount` only prepare the way, so the question is about what follows."""
    return "".join(operands(action.command)[:1]) if action.command else ""


def _phrase(action: Action, say: Wording) -> str:
    command, sort = action.command, _sort(action)
    words = operands(command)[1:] if command else []
    if sort == "push" and (command is None or command.program == "git"):
        return _push(action, words, say)
    if sort.startswith("device_") and not (sort == "device_reboot" and words):
        *files, last = [inert(word, "path") for word in words] or ["{apk}"]
        file = " ".join(files) if sort == "device_push" else last
        return say(f"action.{sort}", file=file, path=last, device="{device}")
    if sort in ("merge", "pull_request", "issue", "comment", "branches"):
        return say(f"action.{sort}")
    if action.tool and not _SENDS.search(action.tool):
        return say("action.tool", tool=inert(action.tool))
    return _run(action, say) or _effect(action, say)


def _effect(action: Action, say: Wording) -> str:
    if action.kind == "push":
        return say("action.push_to", remote="{remote}", branch="{branch}")
    return say(f"action.{action.kind}", path=inert(action.subject, "path") or "{files}")


def _push(action: Action, words: list[str], say: Wording) -> str:
    if action.command is None:
        named = re.search(r"`([\w./-]+)` branch|branch `([\w./-]+)`", action.evidence.text)
        words = ["", named[1] or named[2]] if named else []
    remote, *refs = words or [""]
    refs = [inert(ref.rpartition(":")[2], "branch" if ref[:1] == "$" else "name") for ref in refs]
    refs = ["{branch}" if _UNKNOWN_REF.fullmatch(ref) else ref for ref in refs]
    args = action.command.args if action.command else []
    tags = [flag for flag in ("--tags", "--follow-tags") if flag in args]
    branch = " ".join([*refs, *tags]) or "{branch}"
    return say("action.push_to", remote=inert(remote, "remote") or "{remote}", branch=branch)


def _run(action: Action, say: Wording) -> str:
    """The command, if it can be shown whole and says what it does; or else ""."""
    command = action.typed
    if command is None or command.program in _MUTE or _verb(action) == "api":
        return ""
    words = [inert(_shortened(word, command), "argument") for word in (command.path, *command.args)]
    text = " ".join(words)
    is_plain = not any(_NOT_QUOTABLE.search(re.sub(r"\{[^{}]+\}", "x", word)) for word in words)
    is_shown = is_plain and len(text) <= _LONGEST_COMMAND and not _SECRET.search(text)
    is_shown = is_shown and not _SAMPLE_VALUE.search(text)
    return say("action.run", command=text) if is_shown else ""


def _shortened(word: str, command: Command) -> str:
    return posixpath.basename(word) if word == command.script and "$" in word else word
