"""A skill that is named for an action takes it somewhere, if only through an unknown program.

In `deploy`, that is the `make prod-up` under "Step 3: Deploy".
"""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from remediate.effects.commands import Follower
from remediate.effects.effect import rule_for
from remediate.effects.facts import INFERRED, Action
from remediate.effects.purpose import Purpose
from remediate.effects.reading import Reading, Run
from remediate.effects.standing import standing_at
from remediate.effects.steps import MAIN_PATH, headline
from remediate.shell import local
from remediate.shell.commands import Command
from remediate.skills.outline import Block

_LONGEST_TITLE = 40  # past that, a line of Chinese, Japanese or Korean is a sentence
_SHORT_TITLE = 12  # "Deployment" is where it happens; "Deployment targets" is not


def job_actions(
    reading: Reading, purpose: Purpose, known: list[Action], follower: Follower
) -> list[Action]:
    """The actions that only the skill's name makes recognisable."""
    if not (kinds := purpose.job):
        return []
    runs = [run for run in reading.runs if not follower.is_passed(run.command)]
    taken = {action.line for action in known if action.command}
    certain = {a.kind: a.line for a in reversed(known) if a.rule and a.is_live_step}
    guessed = _by_command(reading, runs, kinds, taken)
    found = [a for a in guessed if not _is_incidental(reading, a, certain.get(a.kind, 0))]
    found += _by_title(reading, kinds, [*known, *found])
    acts = any(action.is_live_step and action.kind != "write" for action in (*known, *found))
    if acts or reading.document.is_dry_run:
        return found
    mentions = (run for run in reading.mentions() if not follower.is_passed(run.command))
    scripts = _scripts(reading, runs, kinds[0]) if purpose.orders else ()
    return [*found, *islice(chain(_by_command(reading, mentions, kinds, taken), scripts), 1)]


def _is_incidental(reading: Reading, guess: Action, certain: int) -> bool:
    """Ahead of the line that surely does the job, or outside the steps; but any deletion counts."""
    is_later_step = guess.line > certain and reading.steps.at(guess.line) is not None
    return bool(certain) and guess.kind != "delete" and not is_later_step


def _by_title(reading: Reading, kinds: tuple[str, ...], known: list[Action]) -> Iterator[Action]:
    has, has_command = reading.lexicon.has, any(a.is_live_step and a.command for a in known)
    acting = sorted(action.line for action in known if action.kind != "write")
    for block, end in reversed(list(_titles(reading))):  # the innermost title first
        title = headline(block.text.lower())
        if len(title) > _LONGEST_TITLE and not title.isascii():
            continue
        kind = next((k for k in kinds if has(f"title_{k}", title)), "")
        is_bare = not has_command and has("title_any", title)
        is_named = not has("preparing", title) if kind else is_bare
        if is_named and bisect_left(acting, block.line) == bisect_right(acting, end):
            for action in _titled(reading, kind or kinds[0], block, end, has_command=has_command):
                insort(acting, action.line)
                yield action


def _scripts(reading: Reading, runs: list[Run], kind: str) -> Iterator[Action]:
    """Those among its steps, from the last: one of them does what the description orders."""
    for run in reversed(runs):
        if run.command.script and local.may_act(run.command) and reading.steps.at(run.line):
            yield from _at_run(reading, kind, run)


def _by_command(
    reading: Reading, runs: Iterable[Run], kinds: tuple[str, ...], taken: set[int]
) -> Iterator[Action]:
    """A step that is named for production deploys, whatever the skill is named for."""
    for run in runs:
        step = reading.steps.at(run.line)
        if step and reading.lexicon.has("throw_away", headline(step.title)):
            continue
        is_live = reading.lexicon.has("production", run.block.section.title.lower())
        served = (k for k in ("deploy",) * is_live + kinds if _does(k, run.command))
        if run.line not in taken and not run.at_load and (kind := next(served, "")):
            taken.add(run.line)
            yield from _at_run(reading, kind, run)


def _does(kind: str, command: Command) -> bool:
    rule = rule_for(command)
    return rule.kind == kind if rule else local.serves(kind, command)


def _titles(reading: Reading) -> Iterator[tuple[Block, int]]:
    """Each heading and numbered item on the main path, with the line at which its text ends."""
    steps = reading.steps
    for block in reading.outline.blocks:
        section, item = block.section, block.item
        if steps.role(section) not in MAIN_PATH:
            continue
        if block.kind == "heading" and section.level > 1:
            yield block, section.end
        elif item and item.lead is block and item.number is not None:
            step = steps.at(block.line)
            yield block, step.end if step and step.owner is item else item.end


def _titled(
    reading: Reading, kind: str, title: Block, end: int, *, has_command: bool
) -> list[Action]:
    """At the first command that may do it; at the title, in a step that is all words."""
    runs = reading.runs_between(title.line, end)
    if run := next((run for run in runs if local.may_act(run.command)), None):
        return _at_run(reading, kind, run)
    prose = reading.prose(title)
    is_step = reading.steps.at(title.line) or len(prose.low) <= _SHORT_TITLE
    if runs or has_command or not is_step or not reading.is_meant(title):
        return []
    verbs = reading.lexicon.spans(f"title_{kind}", prose.low) or [(0, 0)]
    return _action(reading, kind, title, title.line, "") if prose.is_meant(*verbs[0]) else []


def _at_run(reading: Reading, kind: str, run: Run) -> list[Action]:
    actions = _action(reading, kind, run.block, run.line, run.sentence)
    return [action._replace(subject=run.command.script.rpartition("/")[2]) for action in actions]


def _action(reading: Reading, kind: str, block: Block, line: int, sentence: str) -> list[Action]:
    standing = standing_at(reading, block, sentence)
    evidence = reading.document.evidence(line)
    return [Action(kind, evidence, line, standing, effect=INFERRED)] if standing else []
