"""Lists, a part at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Query, Request, Response
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

Item = TypeVar("Item")
Rows = TypeVar("Rows", bound=Select[Any])

Limit = Query(ge=1, le=100_000, description="The most to give. `X-Total-Count` has how many there are.")
Offset = Query(ge=0, le=2**31, description="How many to pass over. `Link` has the address of the next page.")


@dataclass(frozen=True)
class Page:
    request: Request
    response: Response
    limit: int | None
    offset: int

    def of(self, items: Sequence[Item]) -> list[Item]:
        self._announce(len(items))
        return list(items[self.offset :][: self.limit])

    def cut(self, db: Session, query: Rows) -> Rows:
        """The query must have an order."""
        self._announce(db.scalar(select(func.count()).select_from(query.order_by(None).subquery())) or 0)
        return query.offset(self.offset).limit(self.limit)

    def _announce(self, total: int) -> None:
        self.response.headers["X-Total-Count"] = str(total)
        if self.limit and self.offset + self.limit < total:
            following = self.request.url.include_query_params(limit=self.limit, offset=self.offset + self.limit)
            self.response.headers["Link"] = f'<{following.path}?{following.query}>; rel="next"'


async def _page(
    request: Request, response: Response, limit: Annotated[int | None, Limit] = None, offset: Annotated[int, Offset] = 0
) -> Page:
    return Page(request, response, limit, offset)


async def _short_page(
    request: Request, response: Response, limit: Annotated[int, Limit] = 100, offset: Annotated[int, Offset] = 0
) -> Page:
    return Page(request, response, limit, offset)


Paging = Annotated[Page, Depends(_page)]
"""Without `limit` the list is whole, so a program that knows nothing of pages loses nothing."""
EndlessPaging = Annotated[Page, Depends(_short_page)]
"""For a list that only grows."""
