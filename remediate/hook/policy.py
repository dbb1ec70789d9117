"""What policy.json says of a command. The first rule that matches wins."""

from ..shell.arguments import glob
from ..shell.catalogue import Rule, is_preview, judge
from ..shell.commands import Command
from ..shell.patterns import matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

VERSION = 1


class Ruling:
    """`rule` goes in the log. `reason` is shown to the user on ask, and to the model on deny."""

    def __init__(self, verdict: str, rule: str, program: str, reason: str) -> None:
        self.verdict, self.rule, self.program, self.reason = verdict, rule, program, reason


class Policy:
    def __init__(self, values: "dict[str, Any]") -> None:
        if values["version"] > VERSION:
            raise ValueError("policy.json is from a newer release of remediate")
        self.config: list[dict[str, str]] = values["config"]
        self.skills: list[dict[str, Any]] = values["skills"]
        self.catalogue: list[str] = values["catalogue"]
        self.user_only: list[str] = values["user_only"]

    def rule_on(
        self,
        command: Command,
        typed: "Callable[[str], bool | None]",
        others: "Iterable[Policy]" = (),
    ) -> "Ruling | None":
        """None lets the command pass.

        `typed` tells whether the user typed a skill's name in this turn; None if nobody can know.
        `others` are the policies of guards that run beside this one.
        """
        program = command.program
        if own := self.configured(command):
            if own["verdict"] == "pass":
                return None
            found = f"remediate.toml lists `{own['match']}`."
            return _ruling(own["verdict"], f"config/{self.config.index(own) + 1}", program, found)
        rule = judge(command)
        if known := self.run_by_skill(command, rule):
            return _for_skill(known, command, rule, typed)
        if rule is None or not self.covers(rule):
            return None
        # A personal skill has to work in a guarded project, and the other way round.
        is_ask = rule.verdict == "ask" or any(other.run_by_skill(command, rule) for other in others)
        found = f"`{program}`: {rule.summary}."
        return _ruling("ask" if is_ask else "deny", rule.id, program, found)

    def covers(self, rule: Rule) -> bool:
        return any(glob(wanted, rule.id) for wanted in self.catalogue)

    def configured(self, command: Command) -> "dict[str, str] | None":
        return next((own for own in self.config if matches(own["match"], command)), None)

    def run_by_skill(self, command: Command, rule: "Rule | None") -> "dict[str, Any] | None":
        """An entry holds only for its own rule: a skill's push is no excuse for a force push."""
        for known in self.skills:
            if "rule" in known:
                applies = rule is not None and rule.id == known["rule"]
            else:
                applies = rule is None or rule.verdict == "ask"
            if applies and matches(known["match"], command):
                return None if is_preview(command) or "--help" in command.args else known
        return None

    def refuse_skill(self, name: str) -> "Ruling | None":
        """The client lets the model start a user-only skill that the user has only mentioned."""
        for skill in self.user_only:
            if name.lstrip("/") in (skill, skill.partition(":")[2]):
                reason = f"Only the user starts /{skill}. Ask them to type it, and stop here."
                return Ruling("deny", "user-only", "Skill", reason)
        return None


def _for_skill(
    known: "dict[str, Any]",
    command: Command,
    rule: "Rule | None",
    typed: "Callable[[str], bool | None]",
) -> Ruling:
    program = command.script.rpartition("/")[2] or command.program
    name = rule.id if rule else "skill/script"
    what = f"`{program}`: {rule.summary if rule else known['does']}."
    skills = " or ".join(f"/{skill}" for skill in known["skills"])
    if known["verdict"] == "locked" and all(typed(skill) is False for skill in known["skills"]):
        reason = (
            f"{what} It runs only in a turn that the user starts with {skills}. "
            "Do not try another way: show the preview, ask the user to type that, and stop."
        )
        return Ruling("deny", name, program, reason)
    return _ruling("ask", name, program, f"{what} It is a step of {skills}.")


def _ruling(verdict: str, rule: str, program: str, found: str) -> Ruling:
    if verdict == "ask":
        return Ruling("ask", rule, program, f"{found} Approve it only if you want this now.")
    advice = (
        "It is refused here, so do not try another way. Show the user the command: they can run "
        "it themselves, or add a [[command]] rule to remediate.toml and run `remediate apply`."
    )
    return Ruling("deny", rule, program, f"{found} {advice}")
