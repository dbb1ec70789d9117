"""The forms in which git takes a repository's address."""

import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from remediate.errors import RemediateError

PROTOCOLS = ("file", "git", "http", "https", "ssh")
_PORTS = {"http": 80, "https": 443}
_SCP = re.compile(r"(?:[\w.-]+@)?(\w[\w.-]+):(?!:|//)(\S+)")  # one letter is a Windows drive
_CREDENTIALS = re.compile(r"^(https?://).*@|^(\w+://[^/:@]*):[^/]*(?=@)", re.I)


class Address(NamedTuple):
    scheme: str
    host: str
    port: int | None
    path: str  # on a server, without outer slashes and `.git`

    @property
    def origin(self) -> tuple[str, str, int | None]:
        return self.scheme, self.host, self.port

    @property
    def name(self) -> str:
        if self.scheme == "file":
            return self.path
        port = f":{self.port}" if self.port else ""
        return f"{self.host}{port}/{self.path}".rstrip("/")


def is_url(text: str) -> bool:
    return "://" in text or _SCP.fullmatch(text) is not None


def without_credentials(url: str) -> str:
    """Over HTTP a token may stand in the user's place too."""
    return _CREDENTIALS.sub(r"\1\2", url)


def parse(url: str) -> Address:
    if scp := _SCP.fullmatch(url):
        return Address("ssh", scp[1].lower(), None, _trimmed(scp[2]))
    if "://" not in url:
        return Address("file", "", None, url)
    try:
        parts = urlsplit(url)
        port = None if parts.port == _PORTS.get(parts.scheme) else parts.port
    except ValueError:
        parts, port = urlsplit(""), None
    if parts.scheme == "file":
        return Address("file", "", None, unquote(parts.path).rstrip("/"))
    if parts.scheme not in PROTOCOLS or not parts.hostname or parts.query:
        shown = without_credentials(url).partition("?")[0]
        raise RemediateError(f"{shown} is not a plain https, ssh or file URL; correct it")
    return Address(parts.scheme, parts.hostname, port, _trimmed(parts.path))


def _trimmed(path: str) -> str:
    return path.strip("/").removesuffix(".git")
