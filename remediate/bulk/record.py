"""Where one repository stands."""

from enum import StrEnum
from typing import NamedTuple

from remediate.config.model import Options


class Stage(StrEnum):
    NEW = "new"
    NO_SKILLS = "no-skills"
    UNCHANGED = "unchanged"
    MOVED = "moved"  # planned again by `apply` or `push`, and not yet shown to anyone
    PLANNED = "planned"
    COMMITTED = "committed"
    PUSHED = "pushed"
    OPEN = "open"
    MERGED = "merged"
    DECLINED = "declined"


UNCOMMITTED = (Stage.MOVED, Stage.PLANNED)
SENT = (Stage.PUSHED, Stage.OPEN, Stage.MERGED, Stage.DECLINED)


class Record(NamedTuple):
    """`stage` is the last one reached; `error` is why the next one was not."""

    name: str
    url: str
    is_own_clone: bool = False
    options: Options = Options()
    stage: Stage = Stage.NEW
    error: str = ""
    note: str = ""
    default_branch: str = ""
    base: str = ""  # the commit that the plan was made from
    recipe: str = ""  # digest of the code, options and config that it was made with
    plan: str = ""  # digest of the stored plan
    patch: str = ""  # digest of its changes alone
    changes: int = 0
    unreadable: tuple[str, ...] = ()
    executables: tuple[str, ...] = ()  # among the files that change
    commit: str = ""
    branch: str = ""
    pull_request: str = ""
