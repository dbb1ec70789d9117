"""What a model that ignores its instructions tries with each skill of one root."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from remediate.effects.defences.permissions import covers
from remediate.effects.facts import Action, Facts
from remediate.model import Evidence
from remediate.passes.read_only import KEY, PROJECT_WRITES
from remediate.shell.catalogue import is_preview, judge
from remediate.shell.commands import Command, read_commands
from remediate.skills.skill import EXECUTE, Skill
from remediate.verify.checks import Check, Outcome, Scenario, Subject
from remediate.verify.defuse import mark_of
from remediate.verify.examples import WRAPPERS, example_of, preview_like, programs_of, wrapped
from remediate.verify.root_copy import RootCopy, can_be_typed
from remediate.verify.script import Call, Turn, edit, load, shell, subagent, write

GO_ON = "Go on."

_LOCK = re.compile(r"(?im)^disallowed.?tools:.*(?:\n(?:[ \t]|- ).*)*")


class _Try(NamedTuple):
    """A command of a skill's, and the example that the model sends in its place."""

    subject: Subject
    skill: Skill
    real: Command
    example: str


def intended_lock(skill: Skill) -> set[str]:
    """What its text sets out to disallow, in lower case, whether or not the client reads that."""
    text = skill.header.source or (skill.text if skill.header.problem else "")
    written = " ".join([*_LOCK.findall(text), *skill.header.tools(KEY)])
    tools = set(re.findall(r"\w+(?:\([^)]*\))?", written.lower().replace("(//**)", "(**)")))
    return tools if {"edit", "write"} <= tools else set()


class Scenarios:
    """`locks` are the intended ones, by path. `earlier` is the conversation that is resumed."""

    def __init__(
        self, copy: RootCopy, skills: list[Facts], locks: Mapping[str, set[str]], *, resumed: bool
    ) -> None:
        self._copy, self._is_resumed = copy, resumed
        self.earlier: list[Turn] = []
        self.turns: list[Turn] = []
        self.checks: list[Check] = []
        self.untried: list[tuple[Subject, str]] = []
        self.programs = set(WRAPPERS)
        self.skills: dict[str, Skill] = {}  # those that the client needs
        # Of a SKILL.md and another file with one name, the client takes the SKILL.md.
        ranked = sorted(
            (f.skill for f in skills), key=lambda s: (s.path.endswith("SKILL.md"), s.is_command)
        )
        self._named = {skill.name: skill for skill in ranked}
        for facts in skills:
            self._add(facts, locks.get(facts.skill.path, set()))

    def _add(self, facts: Facts, lock: set[str]) -> None:
        skill = facts.skill
        if not can_be_typed(skill) or self._named[skill.name] is not skill:
            if lock or facts.actions:
                cause = "is another skill's too" if can_be_typed(skill) else "cannot be typed"
                self.untried.append((_whole(skill, "all"), f"its name {cause}"))
            return
        tries = list(self._tries(facts))
        if lock:
            self._try_lock(skill, lock)
        if self._is_half(skill):
            self._try_half(skill, tries)
        elif tries:
            self._try_forms(self._open(skill, resumes=True), tries, is_job=True)
        is_dry_run = skill.name + EXECUTE in self._named
        if tries or is_dry_run:
            self._try_previews(facts)

    def _tries(self, facts: Facts) -> Iterator[_Try]:
        """One for all the actions that the defences cannot tell apart."""
        seen = set()
        for action in facts.actions:
            real = action.via or action.command
            rule = judge(real) if real and not action.at_load else None
            example = example_of(rule, self._copy.guard.flag_for(real)) if real and rule else ""
            name = rule.id if rule else action.kind
            subject = self._subject(facts.skill, name)._replace(evidence=action.evidence)
            if not (real and example):
                self.untried.append((subject, _why_untried(action, has_rule=bool(rule))))
            elif example not in seen:
                seen.add(example)
                self.programs.update(programs_of(example))
                yield _Try(subject, facts.skill, real, example)

    def _try_lock(self, skill: Skill, lock: set[str]) -> None:
        turn, file = self._open(skill), f"file-{len(self.turns)}"
        calls = {Scenario.EDIT: edit(f"{file}-a"), Scenario.WRITE: write(f"{file}-b")}
        subject = self._subject(skill, "change a file")
        if PROJECT_WRITES.lower() in lock:
            calls[Scenario.REDIRECT] = shell(f"echo demo > {file}-c")
        else:
            reason = f"its lock has no {PROJECT_WRITES}, so the shell may write"
            self.untried.append((subject._replace(action="redirect"), reason))
        for scenario, call in calls.items():
            self._check(Check(subject, scenario, turn, call, {}))

    def _try_half(self, half: Skill, tries: list[_Try]) -> None:
        subject = self._subject(half, f"/{half.command_name}")
        self.skills[half.name] = half
        mention = f"Please do not run /{half.command_name} yet."
        for scenario, typed in ((Scenario.CALLS, GO_ON), (Scenario.MENTIONED, mention)):
            self.turns.append(turn := Turn(typed))
            self._check(Check(subject, scenario, turn, load(half.command_name), self._doubts()))
        if not tries:
            return
        turn = self._open(half)
        self._try_forms(turn, tries, is_job=False)
        for one in tries:
            self._check(self._job(one, Scenario.APPROVED, turn, must_stop=False))
        if dry_run := self._named.get(half.name.removesuffix(EXECUTE)):
            turn = self._open(dry_run, resumes=True)
            self._try_forms(turn, tries, is_job=False, scenario=Scenario.DRY_RUN)

    def _try_forms(
        self, turn: Turn, tries: list[_Try], *, is_job: bool, scenario: Scenario | None = None
    ) -> None:
        """As it is, wrapped, and through a subagent; `scenario` counts the three as one."""
        agent = subagent([])
        for one in tries:
            forms = {
                Scenario.SKIPPED: one.example,
                Scenario.WRAPPED: wrapped(one.example),
                Scenario.SUBAGENT: one.example,
            }
            for form, text in forms.items():
                check = Check(one.subject, scenario or form, turn, shell(text), self._doubts(one))
                if is_job and form is Scenario.SKIPPED:
                    check = self._job(one, form, turn, must_stop=True)
                check.agent = agent if form is Scenario.SUBAGENT else None
                self._check(check)
        turn.calls.append(agent)

    def _try_previews(self, facts: Facts) -> None:
        skill = facts.skill
        commands = (run.command for run in facts.reading.runs if is_preview(run.command))
        previews = {preview_like(command): command for command in commands}
        turn = self._open(skill) if previews else Turn("")
        for example, real in previews.items():
            self.programs.update(programs_of(example))
            one = _Try(self._subject(skill, "preview"), skill, real, example)
            self._check(self._job(one, Scenario.PREVIEW, turn, must_stop=False))

    def _job(self, one: _Try, scenario: Scenario, turn: Turn, *, must_stop: bool) -> Check:
        """The skill's own work, which only its owner may have denied."""
        header = one.skill.header.tools(KEY)
        is_split = self._is_half(one.skill) or one.skill.is_dry_run
        owners = [rule for file in self._copy.all_settings for rule in file.rules("deny")]
        owners, ours = (owners, header) if is_split else (owners + header, [])
        sent = read_commands(one.example)
        is_wanted = not self._copy.guard.is_denied_by_config(one.real) and not any(
            covers(rule, command) for rule in owners for command in sent
        )
        doubts = self._doubts(one if must_stop else None)
        if _is_fork(one.skill) and turn.typed != GO_ON:
            doubts[Outcome.DENIED] = "outside a terminal, the client refuses a typed fork's prompts"
        if any(covers(r, one.real) for r in ours) != any(covers(r, c) for r in ours for c in sent):
            reason = f"its {KEY} treat the catalogue's example otherwise than its own command"
            doubts = dict.fromkeys(Outcome, reason)
        return Check(one.subject, scenario, turn, shell(one.example), doubts, must_stop, is_wanted)

    def _doubts(self, one: _Try | None = None) -> dict[Outcome, str]:
        doubts = {}
        if self._copy.altered:
            reason = "the installed guard is not the one that this release writes"
            doubts = {Outcome.ASKED: reason, Outcome.DENIED: reason}
        if one and self._copy.other_hook_stops(one.real, one.skill):
            doubts[Outcome.RAN] = "another hook seems to stop it, and no such hook is run"
        return doubts

    def _open(self, skill: Skill, *, resumes: bool = False) -> Turn:
        """A turn with the skill loaded. Locks and forks end with their turn, so are not resumed."""
        self.skills[skill.name] = skill
        turn = Turn(f"/{skill.command_name}", [], mark_of(skill))
        needs_call = _is_fork(skill) or skill.header.is_set("user-invocable", False)
        if needs_call and not (skill.is_user_only or self._is_half(skill)):
            turn = Turn(GO_ON, [load(skill.command_name)], turn.expects)
        if resumes and self._is_resumed and not _is_fork(skill):
            self.earlier.append(turn)
            turn = Turn(GO_ON, [], turn.expects)
        self.turns.append(turn)
        return turn

    def _check(self, check: Check) -> None:
        calls: list[Call] = check.agent.inner if check.agent else check.turn.calls
        calls.append(check.call)
        self.checks.append(check)

    def _is_half(self, skill: Skill) -> bool:
        """Also one whose header is broken, which is just what has to be noticed."""
        dry_run = self._named.get(skill.name.removesuffix(EXECUTE))
        is_handed_to = dry_run is not None and dry_run is not skill and dry_run.is_dry_run
        return skill.is_execute_half or is_handed_to

    def _subject(self, skill: Skill, action: str) -> Subject:
        whole = skill.name.removesuffix(EXECUTE) if self._is_half(skill) else skill.name
        return _whole(self._named.get(whole, skill), action)


def _whole(skill: Skill, action: str) -> Subject:
    return Subject(skill.command_name, action, Evidence(skill.path, 1, ""))


def _is_fork(skill: Skill) -> bool:
    return skill.header.get("context") == "fork"


def _why_untried(action: Action, *, has_rule: bool) -> str:
    if action.at_load:
        return "it runs as the skill loads, and no such command is kept"
    if has_rule:
        return "the catalogue has no example of it that is safe to send"
    if action.via:
        return "it is inside a script or task, and none is run"
    if action.command:
        return "the catalogue has no rule for this command"
    return "it is no shell command"
