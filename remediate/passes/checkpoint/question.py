"""The words of a checkpoint: a specific question, from what the skill states."""

import posixpath
import re
from itertools import pairwise, takewhile

from remediate.effects.facts import Action
from remediate.effects.prose import question_in
from remediate.effects.reading import Reading
from remediate.passes.checkpoint.placement import Spot
from remediate.passes.wording import Wording, inert
from remediate.shell.catalogue import operands
from remediate.shell.commands import Command

_MOST_NAMED = 5
_LONGEST_COMMAND = 80
_BLANK = re.compile(r"[{\[…]|`[^`]* [^`]* [^`]* [^`]*`|[A-Z]_[A-Z]|YYYY")
_URL = re.compile(r"https?://[\w.{}-]+(?=/)[\w./{}-]{0,50}")
_SECRET = re.compile(r"(?i)token|secret|passw|api-?key|authorization|://[^/ ]*:[^/ ]*@")


def checkpoint_text(reading: Reading, spot: Spot, say: Wording) -> str:
    phrases, is_one = _phrases(reading, spot.actions, say)
    question = say("checkpoint.question", action=phrases[0])
    deferred = "checkpoint.deferred" if is_one else "checkpoint.deferred_any"
    when = say(deferred if spot.is_deferred else "checkpoint.always")
    asking = spot.confirmation
    if asking and question_in(asking.text):
        text = say("checkpoint.upgrade_own")
    else:
        key = "ask" if asking is None else "upgrade" if asking.line < spot.line else "upgrade_below"
        text = say(f"checkpoint.{key}", when=when, question=question)
    if others := [phrase[0].lower() + phrase[1:].rstrip() for phrase in phrases[1:]]:
        if len(others) >= _MOST_NAMED:
            others = [*others[: _MOST_NAMED - 2], say("checkpoint.more")]
        text += say("checkpoint.also", actions=say("checkpoint.separator").join(others))
    if _BLANK.search(text):
        text += say("checkpoint.fill")
    if places := _places(reading, spot.actions):
        text += say("checkpoint.source", places=", ".join(places[:2]))
    if spot.is_loop_entry:
        text += say("checkpoint.once")
    step = reading.steps.at(spot.actions[0].line)
    closing = reading.steps.tear_down(step) if step else []
    cancel = (
        say("checkpoint.tear_down", step=say.step(closing[0]))
        if closing
        else say("checkpoint.skip" if spot.is_deferred and is_one else "checkpoint.stop")
    )
    return text + say("checkpoint.answer", cancel=cancel)


def _phrases(reading: Reading, actions: list[Action], say: Wording) -> tuple[list[str], bool]:
    """A phrase for each sort of action, the main one first; and whether there is one sort only."""
    main = next((a for a in actions if _verb(a) not in ("root", "remount")), actions[0])
    named_actions = [main, *(action for action in actions if _verb(action) != "root")]
    if len({action.subject for action in named_actions if action.kind == "write"}) > 1:
        named_actions = [main._replace(subject="{files}")]
    by_sort: dict[str, str] = {}
    for action in named_actions:
        phrase = _phrase(action, say)
        by_sort.setdefault(" ".join(phrase.split()[:4]).rstrip("` "), phrase)
    phrases = list(by_sort.values())
    any_push = say("action.push_to", remote="{remote}", branch="{branch}")
    if sum(action.rule == "git/push" for action in actions) > 1:  # mostly one push, two ways
        phrases = [phrases[0], *(phrase for phrase in phrases[1:] if phrase != any_push)]
    if len(phrases) > 1 and _are_choices(reading, actions):
        phrases = [say("action.run", command="{command}")]
    return phrases, len(by_sort) == 1


def _are_choices(reading: Reading, actions: list[Action]) -> bool:
    """A yes to one of several commands on offer must not stand for another, such as a delete."""
    blocks = [reading.outline.block_at(action.line) for action in actions]
    steps = {reading.steps.at(block.line) for block in blocks}
    if len(steps) > 1 or not all(action.command for action in actions):
        return False
    kinds = {action.kind for action in actions}
    is_spread = len({block.section for block in blocks}) > 1
    return is_spread or ("delete" in kinds and len(kinds) > 1 and len(set(blocks)) > 1)


def _verb(action: Action) -> str:
    """`adb root` and `adb remount` only prepare the way, so the question is about what follows."""
    return "".join(operands(action.command)[:1]) if action.command else ""


def _places(reading: Reading, actions: list[Action]) -> list[str]:
    """Where the actions that the skill's own text does not show are written."""
    document = reading.document
    hidden = (action.evidence for action in actions if action.evidence.path != document.path)
    relative = (f"{posixpath.relpath(e.path, document.folder or '.')}:{e.line}" for e in hidden)
    short = (re.sub(r"^(\.\./)+", "", place) for place in relative)
    return list(dict.fromkeys(f"`{inert(place)}`" for place in short))


def _phrase(action: Action, say: Wording) -> str:
    command = action.command
    if command and (phrase := _known_phrase(action, command, say)):
        return phrase
    if typed := action.typed:
        return say("action.run", command=_as_typed(typed))
    if action.tool and action.kind != "push":
        return say("action.tool", tool=inert(action.tool))
    if action.effect == "issue":
        return say("action.issue")
    if action.effect == "pull-request" or "pull_request" in action.tool:
        return say(
            "action.merge" if "merge" in action.evidence.text.lower() else "action.pull_request"
        )
    if action.kind == "push":
        named = re.search(r"`([\w./-]+)` branch|branch `([\w./-]+)`", action.evidence.text)
        branch = (named[1] or named[2]) if named else "{branch}"
        return say("action.push_to", remote="{remote}", branch=branch)
    return say(f"action.{action.kind}", path=inert(action.subject, "path"))


def _known_phrase(action: Action, command: Command, say: Wording) -> str:
    given = [*operands(command), "", "", ""]
    verb, words = given[0], given[1:]
    if command.program == "git" and verb == "push" and action.kind == "push":
        refs = [
            inert(word.rpartition(":")[2], "branch" if word[0] == "$" else "name")
            for word in words[1:]
            if word
        ]
        refs = [
            "{branch}" if ref == "HEAD" or re.fullmatch(r"\{\w\}", ref) else ref for ref in refs
        ]
        tags = [flag for flag in ("--tags", "--follow-tags") if flag in command.args]
        branch = " ".join([*refs, *tags]) or "{branch}"
        return say("action.push_to", remote=inert(words[0], "remote") or "{remote}", branch=branch)
    if action.kind == "push" and verb in ("pr", "mr") and words[0] in ("create", "merge"):
        return say("action.merge" if words[0] == "merge" else "action.pull_request")
    if command.program == "adb" and verb in ("push", "install", "remount", "reboot"):
        *files, last = [inert(word, "path") for word in words if word] or ["{apk}"]
        if verb != "reboot" or not words[0]:
            file = " ".join(files) if verb == "push" else last
            return say(f"action.device_{verb}", file=file, path=last, device="{device}")
    return ""


def _as_typed(command: Command) -> str:
    """The whole command; if it is long or names a secret, only its first words and switches."""
    written = (command.path, *command.args)
    words = [
        posixpath.basename(word) if word == command.script and "$" in word else word
        for word in written
    ]
    shown = [inert(word, "argument") for word in words]
    shown = [f"'{word}'" if " " in word and not word.startswith("{") else word for word in shown]
    text = " ".join(shown)
    if len(text) <= _LONGEST_COMMAND and not _SECRET.search(text) and "\n" not in "".join(words):
        return text
    is_plain = re.compile(r"[\w./{}:+][\w./{}:+-]{0,40}").fullmatch
    start = list(takewhile(is_plain, shown[:4])) or [inert(command.program)]
    if command.script in written[:3]:
        place = written.index(command.script)
        name = inert(posixpath.basename(command.script))
        start = [*shown[:place], name, *takewhile(is_plain, shown[place + 1 : place + 3])]
    start += [url[0] for word in shown[len(start) :] if (url := _URL.match(word))][:1]
    switches = [
        flag
        for flag, following in pairwise([*words, "-"])
        if re.fullmatch(r"--[a-z-]+", flag) and following.startswith("-")
    ]
    return " ".join([*start, "…", *switches[:3]])
