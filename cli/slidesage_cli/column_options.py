"""The options that say how an outcome table is read, which `run`, `fuse` and `inspect` share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from typing import Annotated, Any, Literal

from typer import Option

_table = partial(Option, rich_help_panel="Outcome table")


@dataclass(frozen=True)
class ColumnOptions:
    patient: Annotated[str | None, _table("--id", help="The column of patient ids.")] = None
    time: Annotated[str | None, _table(help="The column of times to the event or to the last follow-up.")] = None
    event: Annotated[str | None, _table(help="The column that says whether the event happened.")] = None
    event_value: Annotated[list[str] | None, _table(help="A value that means that it did. May be repeated.")] = None
    censored_value: Annotated[
        list[str] | None, _table(help="One that means that it did not. May be repeated. Any other is then left out.")
    ] = None
    label: Annotated[str | None, _table(help="A column of classes, in place of the time and the event.")] = None
    follow_up: Annotated[
        str | None, _table(help="The column of last follow-ups, where --time is only for those with the event.")
    ] = None
    start: Annotated[str | None, _table(help="The column of starting dates, where --time holds dates.")] = None
    date_order: Annotated[Literal["dmy", "mdy", "ymd"] | None, _table(help="Where the dates do not show it.")] = None
    time_unit: Annotated[
        Literal["days", "months", "years"] | None, _table(help="Where the column's name does not say.")
    ] = None
    decimal: Annotated[Literal[".", ","] | None, _table(help="The decimal mark, where the values do not show it.")] = (
        None
    )
    sheet: Annotated[str | None, _table(help="The workbook's sheet. By default the first with outcomes.")] = None
    where: Annotated[list[str] | None, _table(metavar="COLUMN=VALUE", help="Use only these rows. May be repeated.")] = (
        None
    )
    slide: Annotated[
        str | None, _table(help="The column of slide names. With '', or without one, file names are matched to ids.")
    ] = None
    match: Annotated[
        list[str] | None, _table(metavar="SLIDE=ID", help="Give a slide to a patient by hand. May be repeated.")
    ] = None


NONE_GIVEN = ColumnOptions()


def with_column_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of `ColumnOptions` in place of the command's parameter `columns`."""
    shared, own = inspect.signature(ColumnOptions).parameters, inspect.signature(command).parameters

    @wraps(command)
    def gathering(**given: Any) -> None:
        columns = ColumnOptions(**{name: given.pop(name) for name in shared})
        command(**given, columns=columns)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name in own
        for parameter in (shared.values() if name == "columns" else [own[name]])
    ]
    gathering.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathering
