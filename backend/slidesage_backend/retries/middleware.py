"""Keeping an answer before it is sent, and sending it again."""

from contextlib import suppress

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.exc import OperationalError
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from slidesage_backend.retries.service import HEADER, AnsweredBefore, store_answer
from slidesage_backend.riders import is_stored


class KeepAnswers:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or HEADER not in Headers(scope=scope):
            return await self._app(scope, receive, send)
        messages: list[Message] = []

        async def hold_back(message: Message) -> None:
            messages.append(message)

        state = scope.setdefault("state", {})
        await self._app(scope, receive, hold_back)
        site, receipt = state.get("receipt", (None, None))
        if receipt and is_stored(receipt):
            start, *parts = messages
            body = b"".join(part["body"] for part in parts).decode()
            answer = {"status": start["status"], "headers": dict(Headers(raw=start["headers"])), "body": body}
            with suppress(OperationalError):  # The caller is about to have it, and then needs no copy.
                await run_in_threadpool(store_answer, site, receipt, answer)
        for message in messages:
            await send(message)
        return None


async def replay(request: Request, answered: AnsweredBefore) -> Response:
    return answered.response
