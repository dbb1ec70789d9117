"""Try again after the failures that pass by themselves."""

from collections.abc import Callable
from typing import TypeVar

import tenacity

from remediate.errors import RemediateError

Result = TypeVar("Result")

_PAUSES = (0.5, 2, 6, 15)


class TransientError(RemediateError):
    """A server's error or a dropped connection. The request may or may not have taken effect."""


def retrying(attempt: Callable[[], Result]) -> Result:
    tries = len(_PAUSES) + 1
    try:
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            wait=tenacity.wait_chain(*map(tenacity.wait_fixed, _PAUSES)),
            stop=tenacity.stop_after_attempt(tries),
            reraise=True,
        )(attempt)
    except TransientError as error:
        raise RemediateError(f"{error} ({tries} tries); run again later") from None
