"""Which values of a column mean that the event happened. A value that nobody has explained never counts as censored."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from slidesage.errors import TableError
from slidesage.outcomes.cells import as_code, is_missing, spellings, words_of
from slidesage.wording import listed

_YES, _NO = re.compile(r"1|true|yes|y"), re.compile(r"0|false|no|n")
_HAPPENED = re.compile(
    r"(1 )?(event|dead|deceased|died|death|expired|relapsed?|progressed|progression|recurred( progressed)?|recurrence"
    r"|uncensored)"
)
_DID_NOT = re.compile(
    r"(0 )?(alive( .*)?|living|censored|(no|not) (event|relapsed?|recurr(ence|ed)|progress(ion|ed)|dead)|disease ?free"
    r"|ned|awd|lost to follow ?up)"
)
_EITHER_WAY = re.compile(
    r"[cz]ens|cnsr|^c$|alive|living|vital|surviv(?!al)|^survival$|free\b(?! survival)|^(no|not|non|without) "
    r"|\b(lebt|lebend|vivant|vivo)\b"
)
"""Under such a name a 1 has meant either thing: cancer registries write a vital status of 1 for the living."""
_WORDS = r"(?P<words>[^\W\d_]+(?:[ -][^\W\d_]+)*)"
_LEGENDS = (
    re.compile(rf"(?<![\d.])(?P<code>[012]) ?[=:] ?{_WORDS}"),
    re.compile(rf"{_WORDS} ?[=:] ?(?P<code>[012])(?![\d.])"),
    re.compile(rf"(?<![\w.])(?P<code>[012])[ -]*{_WORDS}"),
)
"""As in `Status (0=dead, 1=alive)`, `Status (dead=0)` and `event_0yes`."""
_LONGEST_NAME = 300


def suggest_event_values(column: str, values: Sequence[str]) -> tuple[str, ...]:
    """Nothing unless every value is plain. So nothing for 1/2, or for 1/0 in a column such as `censorship`."""
    meanings = [_meaning(column, value) for value in values]
    return () if None in meanings else tuple(value for value, yes in zip(values, meanings, strict=True) if yes)


def suggest_censored_values(column: str, values: Sequence[str]) -> tuple[str, ...]:
    return tuple(value for value in values if _meaning(column, value) is False)


def _meaning(column: str, value: str) -> bool | None:
    code = as_code(value)
    if code.isdigit() and (legend := _legend(column)):
        other = legend.get({"0": "1", "1": "0"}.get(code, "")) if len(legend) == 1 else None
        return legend.get(code, None if other is None else not other)
    if _YES.fullmatch(code) or _NO.fullmatch(code):
        name = words_of(column)
        answers_survival = not code.isdigit() and re.search(r"surviv", name) and "event" not in name
        return None if _EITHER_WAY.search(name) or answers_survival else bool(_YES.fullmatch(code))
    if _HAPPENED.fullmatch(words := words_of(code)) or _DID_NOT.fullmatch(words):
        return bool(_HAPPENED.fullmatch(words))
    # cBioPortal leads each of its many words with the code, as in `1:DEAD WITH TUMOR`.
    of_cbioportal = code[:2] in ("0:", "1:") and re.fullmatch(r".* status", words_of(column))
    return code[0] == "1" if of_cbioportal and "vital" not in words_of(column) else None


@lru_cache(maxsize=8)
def _legend(column: str) -> dict[str, bool | None]:
    """A name that explains its codes is believed, whichever way round they are."""
    found = max((list(pattern.finditer(column[:_LONGEST_NAME].replace("_", " "))) for pattern in _LEGENDS), key=len)
    return {one["code"]: _meaning(column[: found[0].start()], one["words"]) for one in found}


def read_events(
    cells: Sequence[str], column: str, event_values: Sequence[str], censored_values: Sequence[str] | None
) -> list[bool | None]:
    """None for a value that is missing, or is in neither list."""
    present = spellings(cells)
    happened = _codes(event_values, present)
    if not happened:
        cause = (
            f"'{column}' never holds {listed(event_values)}." if event_values else "No value is marked as the event."
        )
        raise TableError(f"{cause} Choose which of {listed(sorted(present.values()))} mean that the event happened.")
    if censored_values is None:
        censored = _the_others(column, present, happened)
    else:
        censored = _codes(censored_values, present) | {as_code(one) for one in censored_values if is_missing(one)}
    if both := happened & censored:
        raise TableError(f"{listed(present[code] for code in both)} cannot mean both an event and none. Choose one.")
    meaning = dict.fromkeys(happened, True) | dict.fromkeys(censored, False)
    of_cell = {cell: meaning.get(as_code(cell)) for cell in set(cells)}
    return [of_cell[cell] for cell in cells]


def _codes(values: Sequence[str], present: Collection[str]) -> set[str]:
    """`1:DECEASED` also goes by `1` and by `deceased`."""
    wanted = set(map(as_code, values))
    return {code for code in present if code in wanted or wanted.intersection(map(str.strip, code.split(":", 1)))}


def _the_others(column: str, present: dict[str, str], happened: set[str]) -> set[str]:
    """They mean no event if each plainly says so, or if there is only one and it does not say the opposite."""
    others = {code: _meaning(column, code) for code in present if code not in happened}
    plainly_happened = all(_meaning(column, code) for code in happened)
    doubtful = [code for code, meaning in others.items() if meaning is not False]
    if len(others) == 1 and not (plainly_happened and any(others.values())):
        return set(others)
    if doubtful:
        raise TableError(
            f"Beside the event, '{column}' holds {listed(sorted(present[code] for code in others))}. Say which of "
            "these mean that follow-up ended without it (--censored-value on the command line), and which are events "
            "too (--event-value). Patients with any other value are then left out."
        )
    return set(others)
