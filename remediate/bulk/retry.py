"""Try again after the failures that pass by themselves."""

import time
from collections.abc import Callable
from typing import TypeVar

from remediate.errors import RemediateError

Result = TypeVar("Result")

_PAUSES = (0.5, 2, 6, 15)


class TransientError(RemediateError):
    """A server's error or a dropped connection. The request may or may not have taken effect."""


def retrying(attempt: Callable[[], Result]) -> Result:
    for pause in _PAUSES:
        try:
            return attempt()
        except TransientError:
            time.sleep(pause)
    try:
        return attempt()
    except TransientError as error:
        raise RemediateError(f"{error} ({len(_PAUSES) + 1} tries); run again later") from None
