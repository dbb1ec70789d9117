"""Errors whose message is the one line that the user sees."""


class RemediateError(Exception):
    """Bad usage or a tool error. The message names the cause and the next step."""

    exit_status = 2


class NoSkillsError(RemediateError):
    """The given paths hold no skill or command file."""

    exit_status = 3


class UnreadableError(RemediateError):
    """One file cannot be read or is past a limit. The files beside it are still handled."""

    exit_status = 1

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(path, reason)
        self.path = path
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


def internal_fault(error: Exception) -> str:
    return f"was left alone after a fault in remediate ({error!r}); please report it"
