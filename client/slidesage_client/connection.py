"""Requests that outlast a restart of the server, and take effect once."""

import uuid
from collections.abc import Iterator, Mapping
from typing import Any, Self

import httpx2
from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_random_exponential

_PAGE = 1000


class ApiError(Exception):
    """Its message is the server's sentence."""

    def __init__(self, response: httpx2.Response) -> None:
        self.status = response.status_code
        self.will_pass = self.status in (502, 503, 504) or "Retry-After" in response.headers
        is_ours = response.headers.get("Content-Type") == "application/json" and response.content
        super().__init__(response.json()["detail"] if is_ours else f"The server answered {self.status}.")


class Connection:
    """Paths are those under `/api/v1`, and answers are the API's JSON."""

    def __init__(self, url: str, token: str, *, patience_s: float = 120, **options: Any) -> None:
        """A server that is away is waited for during `patience_s`. `options`, such as `verify`, go to httpx2."""
        headers, options = {"Authorization": f"Bearer {token}"}, {"timeout": 120} | options
        self._http = httpx2.Client(base_url=f"{url.rstrip('/')}/api/v1", headers=headers, **options)
        self._patiently = Retrying(
            retry=retry_if_exception(_will_pass),
            stop=stop_after_delay(patience_s),
            wait=wait_random_exponential(0.2, 5),
            reraise=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._http.close()

    def request(
        self, method: str, path: str, headers: Mapping[str, str] | None = None, **arguments: Any
    ) -> httpx2.Response:
        key = {"Idempotency-Key": str(uuid.uuid4())} if method == "POST" else {}
        return self._patiently(self._once, method, path, headers={**key, **(headers or {})}, **arguments)

    def get(self, path: str, /, **query: Any) -> Any:
        return self.request("GET", path, params=query or None).json()

    def post(self, path: str, /, **body: Any) -> Any:
        response = self.request("POST", path, json=body or None)
        return response.json() if response.content else None

    def each(self, path: str, /, **query: Any) -> Iterator[Any]:
        """The items of a list, fetched a page at a time."""
        offset = 0
        while True:
            response = self.request("GET", path, params={"limit": _PAGE} | query | {"offset": offset})
            yield from (items := response.json())
            if "next" not in response.links:
                return
            offset += len(items)

    def _once(self, method: str, path: str, **arguments: Any) -> httpx2.Response:
        if not (response := self._http.request(method, path, **arguments)).is_success:
            raise ApiError(response)
        return response


def _will_pass(error: BaseException) -> bool:
    away = httpx2.TimeoutException, httpx2.NetworkError, httpx2.RemoteProtocolError
    return error.will_pass if isinstance(error, ApiError) else isinstance(error, away)
