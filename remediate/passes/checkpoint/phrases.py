"""How a question names an action: in words where it is a common one, or else by its command."""

import posixpath
import re
from collections import defaultdict

from remediate.effects.facts import RERUN, Action
from remediate.effects.reading import Reading
from remediate.passes.checkpoint.quoting import quoted
from remediate.passes.wording import Wording, inert
from remediate.shell.catalogue import operands

_UNKNOWN_REF = re.compile(r"HEAD|\{\w\}|[^{}]*/[^{}]*\d[^{}]*")  # or a sample, such as fix/123-x
_MOST_REFS = 2  # a branch and its tag; more are mostly choices
_VERSION = re.compile(r"v?[\dX]+\.[\dY][\w.-]*")
_TAG = re.compile(r"(?i)^v[\d{<$X]|\btag|version")
_REQUESTS = ("curl", "http", "wget")  # what these two sorts do is in their input
_CLIENTS = ("psql", "mysql", "sqlite3", "mongosh")
_FORGES = ("gh", "glab", "tea")
_ADB_VERBS = ("push", "install", "remount", "reboot")
_SENDING_TOOL = re.compile(r"(?:^|_)(?:send|post|reply)_")
_IN_WORDS = ("merge", "pull_request", "issue", "comment", "branches", "request")


def phrases(reading: Reading, actions: list[Action], say: Wording) -> list[str]:
    """A phrase for each sort of action, the main one first."""
    main = next((a for a in actions if _verb(a) not in ("root", "remount")), actions[0])
    typed = [action for action in actions if _sort(action)]
    kinds, steps = {a.kind for a in typed}, {reading.steps.at(a.line) for a in typed}
    sorts: dict[tuple[str, str], list[Action]] = defaultdict(list)
    for action in (main, *(a for a in actions if a is not main and _verb(a) != "root")):
        is_first_step = action is main and reading.steps.at(action.line) not in steps
        # A command says more than words about it, but the question is about its own step.
        if _sort(action) or action.kind not in kinds or is_first_step:
            sorts[action.kind, _sort(action)].append(action)
    found = [_phrase(sort, alike, say) for (_, sort), alike in sorts.items()]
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


def _sort(action: Action) -> str:
    """What the actions that share a phrase have in common; "" for one that is only described."""
    command, kind = action.command, action.kind
    program = command.program if command else ""
    verb, what, *_ = *(operands(command) if command else []), "", ""
    is_forge = program in _FORGES
    if kind == "push":
        if action.effect == "merge" or "merge" in action.tool or (is_forge and what == "merge"):
            return "merge"
        opens_one = is_forge and what == "create"
        if action.effect == "pull-request" or "pull_request" in action.tool or opens_one:
            return "pull_request"
        if program in ("git", "") and not action.tool:
            return "push"
    if action.effect in _IN_WORDS:
        return action.effect
    if action.tool.endswith("create_issue"):
        return "issue"
    if kind == "send" and is_forge and what in ("comment", "review", "note", "create"):
        return "issue" if what == "create" else "comment"
    if command and (program, kind) == ("git", "delete"):
        is_tag = any(map(_TAG.search, command.args))
        if not is_tag and (verb == "branch" or {"--delete", "-d"} & set(command.args)):
            return "branches"
    elif program == "adb" and verb in _ADB_VERBS and not (verb == "reboot" and what):
        return f"device_{verb}"
    elif kind != "delete" and (program in _REQUESTS or (is_forge and verb == "api")):
        return "request"
    if (typed := action.typed) and typed.program not in (*_CLIENTS, *_REQUESTS):
        return " ".join(["run", posixpath.basename(typed.script) or typed.program, action.rule])
    return "" if _SENDING_TOOL.search(action.tool) else action.tool


def _verb(action: Action) -> str:
    """`adb root` and `adb remount` only prepare the way, so the question is about what follows."""
    return "".join(operands(action.command)[:1]) if action.command else ""


def _phrase(sort: str, alike: list[Action], say: Wording) -> str:
    """Several ways to do one thing are often a choice, and only the model knows which it takes."""
    first = alike[0]
    if first.is_inferred and first.kind == "push" and first.subject:
        return say("action.run", command=f"{inert(first.subject)} …")  # it may do more, or less
    if sort in _IN_WORDS:
        return say(f"action.{sort}")
    if sort == "push":
        targets = [_target(action) for action in alike if action.command] or [_target(first)]
        remotes, refs = (list(dict.fromkeys(column)) for column in zip(*targets, strict=True))
        branch = ", ".join(refs).replace(", --", " --") if len(refs) <= _MOST_REFS else "{refs}"
        return say(
            "action.push_to", remote="{remote}" if remotes[1:] else remotes[0], branch=branch
        )
    if sort.startswith("device_") and first.command:
        *files, last = [inert(word, "path") for word in operands(first.command)[1:]] or ["{apk}"]
        file = " ".join(files) if sort == "device_push" else last
        file = "{apk}" if "path/to/" in file else file
        return say(f"action.{sort}", file=file, path=last, device="{device}")
    if commands := [action.typed for action in alike if action.typed and sort]:
        return say("action.run", command=quoted(commands))
    if sort:
        return say("action.tool", tool=inert(first.tool))
    if first.effect == RERUN:
        return say("action.run", command="{command}")
    if first.kind == "push":
        return say("action.push_to", remote="{remote}", branch="{branch}")
    subjects = {inert(action.subject, "path") or "{files}" for action in alike}
    return say(f"action.{first.kind}", path=subjects.pop() if len(subjects) == 1 else "{files}")


def _target(push: Action) -> tuple[str, str]:
    """The remote, and what is pushed to it."""
    if push.command is None:
        named = re.search(r"`([\w./-]+)` branch|branch `([\w./-]+)`", push.evidence.text)
        return "{remote}", (named[1] or named[2]) if named else "{branch}"
    remote, *refs = operands(push.command)[1:] or [""]
    refs = [inert(ref.rpartition(":")[2], "branch" if ref[:1] == "$" else "name") for ref in refs]
    refs = ["{tag}" if _VERSION.fullmatch(ref) else ref for ref in refs]
    refs = ["{branch}" if _UNKNOWN_REF.fullmatch(ref) else ref for ref in refs]
    refs += [flag for flag in ("--tags", "--follow-tags") if flag in push.command.args]
    return inert(remote, "remote") or "{remote}", " ".join(refs) or "{branch}"
