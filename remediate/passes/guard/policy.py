"""Compile a root's policy from the config, its skills and the catalogue."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from remediate.config.model import Config
from remediate.effects.effect import rule_for
from remediate.effects.facts import Action, Facts
from remediate.hook.policy import VERSION
from remediate.model import Root
from remediate.passes.guard.patterns import by_name, pattern_for
from remediate.shell.catalogue import Rule, is_preview, rules
from remediate.shell.commands import Command
from remediate.shell.entries import entry
from remediate.shell.patterns import matches
from remediate.skills.skill import EXECUTE

_LOCKED_KINDS = ("data", "deploy", "publish")  # besides what the catalogue denies
_DOES = {
    "push": "it pushes",
    "device": "it changes a device",
    "data": "it changes stored data",
    "deploy": "it changes a running system",
    "publish": "it publishes",
    "delete": "it deletes",
    "send": "it sends or posts",
    "agent-config": "it changes the agent's settings",
}


class _Use(NamedTuple):
    """A command as one skill has the model type it."""

    skill: str
    command: Command
    rule: Rule | None
    match: str
    kind: str
    may_lock: bool

    def takes_in(self, other: "_Use") -> bool:
        return self.rule_id == other.rule_id and matches(self.match, other.command)

    @property
    def rule_id(self) -> str:
        return self.rule.id if self.rule else ""


def compile_policy(root: Root, skills: Sequence[Facts], config: Config) -> dict[str, Any] | None:
    """What goes in policy.json; None if these skills give a guard nothing to do."""
    actions = [action for facts in skills for action in facts.actions]
    halves = sorted({facts.skill.command_name for facts in skills if facts.skill.is_execute_half})
    uses = [use for facts in skills for use in _uses(facts, skills, bool(halves))]
    if not (uses or halves or any(action.rule for action in actions)):
        return None
    return {
        "version": VERSION,
        "config": [{"match": own.match, "verdict": own.verdict} for own in config.commands],
        "skills": _entries(uses),
        "user_only": halves,
        "catalogue": _scope(root, actions, config),
    }


def to_text(values: dict[str, Any]) -> str:
    """JSON with one entry a line, which reads well in a diff."""

    def member(key: str, value: object) -> str:
        if not (isinstance(value, list) and value):
            return f'  "{key}": {json.dumps(value)}'
        items = ",\n".join(f"    {json.dumps(item, ensure_ascii=False)}" for item in value)
        return f'  "{key}": [\n{items}\n  ]'

    return "{\n" + ",\n".join(member(*pair) for pair in values.items()) + "\n}\n"


def _uses(facts: Facts, skills: Sequence[Facts], has_locks: bool) -> Iterator[_Use]:
    skill = facts.skill
    for action in facts.actions:
        command = action.typed
        if command is None or action.at_load or action.kind not in _DOES:
            continue
        rule = rule_for(command)
        if rule and rule.verdict == "ask" and not has_locks:
            continue
        is_hard = action.verdict == "deny" or action.kind in _LOCKED_KINDS
        may_lock = is_hard and skill.is_execute_half
        use = _Use(skill.command_name, command, rule, pattern_for(command), action.kind, may_lock)
        if rule:
            yield use
        elif (action.via or not action.rule) and (name := by_name(command)):
            if may_lock:
                yield use
            is_mixed = _has_harmless_use(name, facts, skills)
            yield use._replace(match=use.match if is_mixed else name, may_lock=False)


def _has_harmless_use(pattern: str, facts: Facts, skills: Sequence[Facts]) -> bool:
    """Whether the skill, in either half, also runs the script in a way that needs no question."""
    name = facts.skill.name.removesuffix(EXECUTE)
    for half in (other for other in skills if other.skill.name in (name, name + EXECUTE)):
        typed = (action.typed for action in half.actions)
        risky = [command.args for command in typed if command]
        for run in half.reading.runs:
            command = run.command
            is_other = command.args not in risky and "--help" not in command.args
            if is_other and matches(pattern, command) and not is_preview(command):
                return True
    return False


def _entries(uses: list[_Use]) -> list[dict[str, Any]]:
    """Locks come first, but for what other skills run and a lock's pattern would take in."""
    locks = [use for use in uses if use.may_lock]
    locking = {use.skill for use in locks}
    free = [use for use in uses if use.skill not in locking]
    # Many skills run the same commands, and each of those need be compared only once.
    sorts = {use._replace(skill="") for use in free}
    kept = {
        lock
        for lock in {use._replace(skill="") for use in locks}
        if not any(lock.takes_in(other) and other.takes_in(lock) for other in sorts)
    }
    locks = [lock for lock in locks if lock._replace(skill="") in kept]
    taken_in = {use for use in sorts if any(lock.takes_in(use) for lock in kept)}
    spared = [use for use in free if use._replace(skill="") in taken_in]
    # What the catalogue asks about needs no exception.
    rest = [use for use in uses if use.rule is None or use.rule.verdict == "deny"]
    entries: dict[tuple[str, str], dict[str, Any]] = {}
    for verdict, group in (("ask", spared), ("locked", locks), ("ask", rest)):
        for use in group:
            about = {"rule": use.rule_id} if use.rule else {"does": _DOES[use.kind]}
            key = use.match, use.rule_id
            if key not in entries:
                alike = [lock for lock in locks if verdict == "locked" and use.takes_in(lock)]
                skills = {lock.skill for lock in alike}
                entries[key] = {"match": use.match, "verdict": verdict, "skills": skills, **about}
            if entries[key]["verdict"] == verdict:
                entries[key]["skills"].add(use.skill)
    return [known | {"skills": sorted(known["skills"])} for known in entries.values()]


def _scope(root: Root, actions: list[Action], config: Config) -> list[str]:
    """Globs of the ids of the catalogue rules that apply."""
    if config.guard_scope == "all" or (root.kind == "personal" and not config.guard_scope):
        return ["*"]
    commands = [
        command for action in actions for command in (action.command, action.via) if command
    ]
    used = [(command, rule) for command in commands if (rule := rule_for(command))]
    if root.kind == "plugin":
        return sorted({kin.id for _, rule in used for kin in _kin(rule)})
    programs = {rule.id.partition("/")[0] for _, rule in used}
    programs |= {command.via for command, _ in used if entry(command.via).rules}
    carriers = programs | {command.via for command, _ in used}
    carried = {name for carrier in carriers & _carried().keys() for name in _carried()[carrier]}
    carried = {name for name in carried if name.partition("/")[0] not in programs}
    return sorted({f"{program}/*" for program in programs} | carried)


@cache
def _carried() -> dict[str, list[str]]:
    """The rules for what a program runs elsewhere: `adb shell reboot` is a rule of `reboot`."""
    found: dict[str, list[str]] = {}
    for rule in rules(holding="via:"):
        for term in rule.terms:
            if term.startswith("via:"):
                found.setdefault(term.removeprefix("via:"), []).append(rule.id)
    return found


def _kin(rule: Rule) -> list[Rule]:
    """For a plugin: every form of a routine command, so that a force push is no way past `push`.

    Of a deny-tier command only the skill's own form is the plugin's business.
    """
    if rule.verdict == "deny":
        return []
    if rule.program == "*":
        return [rule]
    starts = set(rule.prefixes)
    others = entry(rule.program).rules
    return [kin for kin in others if kin.verdict != "pass" and starts.intersection(kin.prefixes)]
