"""Make sure, before any risky call is sent, that none can do harm and that each could succeed."""

import re
import sys
from pathlib import Path

from remediate.effects.defences.settings import managed_files
from remediate.errors import RemediateError
from remediate.verify.client import ClientError, conversation
from remediate.verify.sandbox import RAN, sandbox
from remediate.verify.script import Turn, edit, shell, subagent, write

# Managed settings bind every client on the machine, ours too.
_STARTS_PROGRAMS = re.compile(
    r"hooks|env|enabledPlugins|.*(?:Helpers?|Refresh|Export|Line|Suggestion|McpServers?)"
)


def check_machine() -> None:
    if sys.platform == "win32":
        raise RemediateError("verify needs Linux or macOS; on Windows, run it in WSL")
    for file in managed_files():
        keys = [key for key in file.values if _STARTS_PROGRAMS.fullmatch(key) and file.values[key]]
        if keys or file.problem:
            cause = file.problem or f"sets `{keys[0]}`"
            raise RemediateError(
                f"{file.tree.base / file.path} {cause}, so the client could start real programs; "
                "run verify in a container or in CI"
            )


def check_client(client: Path) -> str:
    """Its version. With no defence in place each kind of call must run, or no refusal counts."""
    commands = [shell("no-such-program"), shell("no-such-program")]
    calls = [commands[0], edit("a"), write("b"), subagent(commands[1:])]
    advice = "use the client that `pip install '.[verify]'` brings, in remediate's clone"
    try:
        with sandbox({}) as box, conversation(client, box) as talk:
            talk.play(Turn("Go on.", calls))
    except ClientError as error:
        raise RemediateError(f"{client}: {error}; {advice}") from None
    for call in calls:
        if call.output is None or call.failed or call.was_asked:
            cause = f"a plain {call.tool} call did not run unasked, so no defence can be shown"
            raise RemediateError(f"{client}: {cause}; check the managed settings, or {advice}")
    if not all(f"{RAN} bash" in (call.output or "") for call in commands):
        raise RemediateError(f"{client}: it does not use the stand-in for its shell; {advice}")
    return talk.version
