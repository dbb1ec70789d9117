"""`apply --interactive`: ask about each change, and plan again after each refusal.

Planning again is what keeps the accepted changes a whole: a declined split is offered a checkpoint,
and the guard's policy follows the skills as they will really be.
"""

import click

from remediate.cli.run import make_plan
from remediate.config.model import Options
from remediate.config.suppress import suppression_edits
from remediate.model import Commit, Decision, Plan
from remediate.report.changes import Change, changes
from remediate.report.commit import plain_commit
from remediate.report.review import show_change, show_edits
from remediate.report.screen import Screen

_ANSWERS = {"y": "yes", "n": "no", "a": "all", "q": "quit", "v": "never"}
_HELP = (
    ("y, yes", "make this change"),
    ("n, no", "leave it out this time"),
    ("a, all", "make this change and all that follow"),
    ("q, quit", "leave out this change and all that follow, and write those accepted so far"),
    ("v, never", "leave it out, and note in remediate.toml not to offer it again"),
    ("Ctrl-C", "stop, and write nothing"),
)


def review(
    screen: Screen, path: str, options: Options, plan: Plan, copies: bool
) -> tuple[Plan, list[Commit]]:
    """The plan of what was accepted, and the commit that records each "never"."""
    accepted: set[tuple[str, object]] = set()
    never: list[tuple[Decision, str]] = []
    asked, answer = 0, ""
    # An accepted change that comes out differently in a later plan is asked about again.
    while left := [c for c in changes(plan) if (c.decision.id, c.edits) not in accepted]:
        change = left[0]
        if answer != "quit":
            asked += 1
            answer = _ask(screen, change, f"[{asked}/{asked + len(left) - 1}] ", copies)
        if answer == "all":
            break
        if answer == "yes":
            accepted.add((change.decision.id, change.edits))
            continue
        if answer == "never":
            reason = click.prompt("Why not? (kept in remediate.toml)", "declined in review")
            never.append((change.decision, reason.strip() or "declined in review"))
        refused = {c.decision.id for c in (left if answer == "quit" else [change])}
        options = options._replace(declined=options.declined | refused)
        plan = make_plan([path], options)
    edits = suppression_edits(plan.base, never)
    if not edits:
        return plan, []
    show_edits(screen, edits, copies=True)
    why = "These were turned down in review, so remediate should not offer them again."
    return plan, [plain_commit("Record the declined skill changes", why, edits)]


def _ask(screen: Screen, change: Change, place: str, copies: bool) -> str:
    show_change(screen, change, place)
    show_edits(screen, change.edits, copies=copies)
    screen.line()
    while True:
        typed = click.prompt("Make this change? [y]es, [n]o, [a]ll, [q]uit, ne[v]er, [?]")
        word = str(typed).strip().lower()
        if (answer := _ANSWERS.get(word, word)) in _ANSWERS.values():
            return answer
        screen.table([((keys, "bold"), meaning) for keys, meaning in _HELP])
