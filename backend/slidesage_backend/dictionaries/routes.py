import uuid
from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import AfterValidator, Field
from sqlalchemy import select

from slidesage.concepts.dictionary import TEMPLATES, tidy_templates, tidy_terms
from slidesage.concepts.named import MOST_BYTES, SHIPPED, Dictionary, dictionary_json, read_dictionary
from slidesage_backend.accounts.access import Caller
from slidesage_backend.bin.service import put_in_bin
from slidesage_backend.dictionaries import service
from slidesage_backend.dictionaries.tables import SavedDictionary
from slidesage_backend.errors import NotFoundError
from slidesage_backend.paging import Paging
from slidesage_backend.schema import RAW_BODY, Input, Name, Output, attachment, read_body

router = APIRouter(prefix="/dictionaries", tags=["Concepts"])


class DictionaryIn(Input):
    name: Name
    terms: Annotated[list[Name], AfterValidator(tidy_terms)] = Field(min_length=1)
    templates: Annotated[list[Name], AfterValidator(tidy_templates)] = Field(default=list(TEMPLATES))
    curated_by_pathologist: bool = False


class DictionaryOut(Output):
    id: str
    name: str
    version: int
    terms: list[str]
    templates: list[str]
    """CLASSNAME marks where the term goes, and H&E gives way to the cohort's stain."""
    curated_by_pathologist: bool
    shipped: bool


@router.get("")
def list_dictionaries(caller: Caller, page: Paging) -> list[DictionaryOut]:
    """The paper's comes first. To use one, give its terms and templates in an analysis's settings."""
    with caller.site.reading() as db:
        return page.of([_out(*entry) for entry in service.dictionaries_of(db, caller.user_id).items()])


@router.post("")
def save_dictionary(body: DictionaryIn, caller: Caller) -> DictionaryOut:
    """Under a name that is taken, it becomes the next version."""
    return _save(
        caller, Dictionary(body.name, tuple(body.terms), tuple(body.templates), 1, body.curated_by_pathologist)
    )


@router.post("/import", openapi_extra=RAW_BODY)
async def import_dictionary(name: Name, request: Request, caller: Caller) -> DictionaryOut:
    """The body is an exported dictionary, or a text file with a term on each line. `name` is the file's."""
    return await run_in_threadpool(_save, caller, read_dictionary(await read_body(request, MOST_BYTES), name))


@router.get("/{dictionary_id}/file", response_class=Response)
def export_dictionary(dictionary_id: str, caller: Caller) -> Response:
    with caller.site.reading() as db:
        dictionary = service.dictionaries_of(db, caller.user_id).get(dictionary_id)
    if dictionary is None:
        raise NotFoundError("dictionary")
    return attachment(f"{dictionary.name} v{dictionary.version}.json", dictionary_json(dictionary))


@router.delete("/{dictionary_id}", status_code=204)
def delete_dictionary(dictionary_id: uuid.UUID, caller: Caller) -> None:
    """One version. Analyses keep their own copy of its terms."""
    with caller.site.writing() as db:
        own = select(SavedDictionary).filter_by(id=dictionary_id, owner_id=caller.user_id, deleted=False)
        if (row := db.scalar(own)) is None:
            raise NotFoundError("dictionary")
        put_in_bin(db, caller.user_id, row)


def _save(caller: Caller, dictionary: Dictionary) -> DictionaryOut:
    with caller.site.writing() as db:
        return _out(*service.save(db, caller.user_id, dictionary))


def _out(key: str, dictionary: Dictionary) -> DictionaryOut:
    return DictionaryOut.model_validate(vars(dictionary) | {"id": key, "shipped": key in SHIPPED})
