"""How surely each action is meant, going by the skill as a whole."""

from remediate.effects.facts import Action, Standing
from remediate.effects.listing import is_listed
from remediate.effects.purpose import Purpose
from remediate.effects.reading import Reading
from remediate.effects.repeats import retold, without_echoes


def settle(
    reading: Reading, actions: list[Action], purpose: Purpose, *, is_reference: bool
) -> list[Action]:
    """The actions with their final standing, in order."""
    if not actions:
        return actions
    listed = _listed(reading, [a for a in actions if a.is_live_step], purpose, is_reference)
    settled = [a._replace(standing=Standing.REFERENCE) if a in listed else a for a in actions]
    settled = without_echoes(reading, settled)
    # Saving a file is an action only where it is the skill's job, and no by-product of it.
    saves = not is_reference and not any(a.is_live_step and a.kind != "write" for a in settled)
    if any(a.kind == "write" and a.subject != "{path}" for a in settled):
        settled = [a for a in settled if a.subject != "{path}"]  # drafting it, or naming it again
    kept = (a for a in settled if a.kind != "write" or (saves and a.standing is not Standing.ASIDE))
    return sorted(kept, key=lambda action: action.line)


def _listed(
    reading: Reading, live: list[Action], purpose: Purpose, is_reference: bool
) -> set[Action]:
    """Those that are only reference. A procedure that acts has no such command among its steps."""
    procedure_at = reading.steps.procedure_at
    listed = {action for action in live if is_reference or is_listed(reading, action, purpose)}
    listed -= _its_job(reading, [a for a in live if a.kind in purpose.job], is_reference)
    listed |= {a for a in live if _is_ruled_out(reading, a, purpose)} | retold(reading, live)
    acting = {procedure_at(a.line) for a in live if a not in listed and a.kind != "write"}
    if reading.steps.all or is_reference:
        acting.discard(0)  # or else the whole skill is one procedure
    return {a for a in listed if not (a.command and procedure_at(a.line) in acting)}


def _its_job(reading: Reading, actions: list[Action], is_reference: bool) -> set[Action]:
    """However much else it lists, it is run to do these: those in steps, or else the first."""
    in_steps = {action for action in actions if reading.steps.at(action.line)}
    typed = sorted((a for a in actions if a.command and is_reference), key=lambda a: a.line)
    return in_steps or set(typed[:1])


def _is_ruled_out(reading: Reading, action: Action, purpose: Purpose) -> bool:
    """Whether the skill as a whole shows that it is left to the user, or stays on this machine."""
    has, text = reading.lexicon.has, reading.text
    if has("leaves_to_user", text):
        return True
    if action.kind == "data":
        whole = f"{purpose.text} {text}"
        said = purpose.text if action.verdict == "deny" else whole
        return has("local_database", said) and not has("production", whole)
    return action.kind == "publish" and not action.rule and has("stops_short", text)
