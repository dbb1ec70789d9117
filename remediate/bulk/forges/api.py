"""A forge's REST API: paging, rate limits, and a token that goes to one host only."""

import sys
import threading
import time
from collections.abc import Iterator, Mapping
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from typing import TYPE_CHECKING, Any

from remediate.bulk.retry import TransientError, retrying
from remediate.errors import RemediateError
from remediate.report.screen import Screen
from remediate.report.words import excerpt

if TYPE_CHECKING:
    import httpx

_MAX_REQUESTS = 8  # for one answer, counting redirects and rate limits
_UNSTATED_WAIT = 60
_LONGEST_WAIT = 3700  # GitHub's limits are hourly


class RefusedError(RemediateError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Api:
    """Requests go out one at a time, so that a rate limit pauses every thread."""

    def __init__(self, url: str, token: str, variable: str, write_gap: float) -> None:
        self._url, self._token, self._variable = url, token, variable
        self._write_gap = write_gap
        self._turn = threading.Lock()
        self._next_request = self._next_write = 0.0

    def get(self, path: str) -> Any:
        return _json(retrying(lambda: self._request("GET", self._url + path)))

    def pages(self, path: str, query: Mapping[str, str]) -> Iterator[Any]:
        """Only the query of a `Link` is used: the rest could name another host."""
        import httpx

        urls = [httpx.URL(self._url + path, params=query)]
        while True:
            response = retrying(lambda: self._request("GET", urls[-1]))
            yield from _json(response)
            if "next" not in response.links:
                return
            url = urls[0].copy_merge_params(httpx.URL(response.links["next"]["url"]).params)
            if url in urls:
                raise RemediateError(f"the pages of {urls[0]} go in a circle; check the server")
            urls.append(url)

    def write(self, method: str, path: str, body: Mapping[str, object]) -> Any:
        """After a `TransientError`, the caller must look at what happened before it tries again."""
        return _json(self._request(method, self._url + path, body))

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        headers = {"User-Agent": "remediate", "Accept": "application/json"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        return httpx.Client(headers=headers, timeout=60)

    def _request(self, method: str, url: "httpx.URL | str", body: Any = None) -> "httpx.Response":
        with self._turn:
            for attempt in range(_MAX_REQUESTS):
                response = self._send(method, url, body)
                if response.is_success:
                    return response
                if moved := response.next_request:
                    here = response.url
                    if (moved.url.scheme, moved.url.netloc) != (here.scheme, here.netloc):
                        raise RemediateError(
                            f"{here.host} redirects to {moved.url.scheme}://"
                            f"{moved.url.netloc.decode()}, where its token is not sent; "
                            "if the forge has moved, set its new address"
                        )
                    url = moved.url
                elif _is_limited(response):
                    self._pause(_stated_wait(response) or _UNSTATED_WAIT * 2**attempt)
                else:
                    break
        raise self._failure(response)

    def _send(self, method: str, url: "httpx.URL | str", body: Any) -> "httpx.Response":
        import httpx

        wait = max(self._next_request, self._next_write if body else 0) - time.monotonic()
        if wait > _LONGEST_WAIT:
            raise RemediateError(f"{self._url} is rate-limited for {wait:,.0f} s; run again then")
        if wait > 5:
            Screen(sys.stderr).line(f"Waiting {wait:,.0f} s for the rate limit of {self._url}")
        time.sleep(max(wait, 0))
        try:
            response = self._client.request(method, url, json=body)
        except httpx.RequestError as error:
            raise TransientError(f"{self._url} did not answer: {self._quote(error)}") from None
        if body:
            self._next_write = time.monotonic() + self._write_gap
        self._pause(_stated_wait(response))
        return response

    def _pause(self, seconds: float) -> None:
        self._next_request = time.monotonic() + seconds

    def _failure(self, response: "httpx.Response") -> RemediateError:
        status = response.status_code
        message = f"{response.request.method} {response.url.copy_with(query=None)} gave {status}"
        message += f": {self._quote(response.text)}" if response.text else ""
        if response.is_server_error:
            return TransientError(message)
        if status in (401, 403, 404):
            return RefusedError(f"{message}; check the name, and {self._variable}", status)
        return RefusedError(f"{message}; fix that and run again", status)

    def _quote(self, said: object) -> str:
        return excerpt(str(said).replace(self._token, "***") if self._token else str(said), 300)


def _json(response: "httpx.Response") -> Any:
    try:
        return response.json()
    except ValueError:
        raise RemediateError(f"{response.url} is not a forge's API; check the address") from None


def _is_limited(response: "httpx.Response") -> bool:
    """GitHub says so with a 403 as well."""
    is_said = _stated_wait(response) > 0 or "rate limit" in response.text.lower()
    return response.status_code == 429 or (response.status_code == 403 and is_said)


def _stated_wait(response: "httpx.Response") -> float:
    """Seconds, by the server's own clock; 0 if it asks for no pause."""
    headers = response.headers
    now = _moment(headers.get("date", "")) or time.time()
    if after := headers.get("retry-after"):
        return max(int(after) if after.isdecimal() else _moment(after) - now, 1)
    for prefix in ("x-ratelimit", "ratelimit"):
        reset = headers.get(f"{prefix}-reset", "")
        if headers.get(f"{prefix}-remaining") == "0" and reset.isdecimal():
            return max(int(reset) - now, 1)
    return 0


def _moment(date: str) -> float:
    parsed = parsedate_tz(date)
    return mktime_tz(parsed) if parsed else 0
