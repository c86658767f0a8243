"""Encoders that the user brings, as a folder or as the id of a model on the Hugging Face hub."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from huggingface_hub import constants

from slidesage.encoders import hub
from slidesage.encoders.catalogue import CATALOGUE, EncoderSpec
from slidesage.encoders.configurations import CONFIGS, Json, Source, describe
from slidesage.errors import EncoderError
from slidesage.files import written_whole
from slidesage.wording import listed

_HUB_ID = re.compile(r"(?!.*(--|\.\.))\w[\w.-]{0,95}(?<=\w)/\w[\w.-]{0,95}(?<=\w)", re.ASCII)


def find_encoder(name: str, token: str | None = None) -> EncoderSpec:
    """A catalogue name, the path of a folder, or a hub id. Only the first call for a hub id uses the network."""
    if name in CATALOGUE:
        return CATALOGUE[name]
    folder = Path(name).expanduser().absolute()
    if folder.is_dir():
        return replace(describe(_in_folder(str(folder), folder.name, folder)), folder=folder)
    if not is_hub_id(name):
        raise EncoderError(
            f"There is no encoder '{name}'. Choose one of {listed(CATALOGUE, 30)}, a folder, "
            "or a Hugging Face model as owner/name."
        )
    for spec in CATALOGUE.values():  # Their repositories do not say all that the catalogue does.
        if spec.hub_id and spec.hub_id.lower() == name.lower():
            return spec
    return replace(_remembered(name) or _look_up(name, token), hub_id=name)


def is_hub_id(name: str) -> bool:
    return _HUB_ID.fullmatch(name) is not None


def _in_folder(name: str, title: str, folder: Path) -> Source:
    configs = {file: _json(folder / file, title) for file in CONFIGS if (folder / file).is_file()}
    return Source(name, title, configs, lambda file: (folder / file).is_file())


def _json(path: Path, title: str) -> Json:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise EncoderError(f"{path.name} in '{title}' is not valid ({error!r}). Copy it again.") from error


def _look_up(hub_id: str, token: str | None) -> EncoderSpec:
    try:
        return _describe_and_remember(_on_hub(hub_id, token))
    except hub.UnavailableError as cause:
        # Another program may have left the whole model in the cache.
        if cached := next(filter(None, (hub.cached_folder(hub_id, file) for file in CONFIGS)), None):
            with suppress(EncoderError):
                return _describe_and_remember(_in_folder(hub_id, hub_id, cached))
        raise EncoderError(
            f"There is no folder '{hub_id}', and {cause}, or download the model elsewhere and give its folder."
        ) from None


def _describe_and_remember(source: Source) -> EncoderSpec:
    spec = describe(source)
    with suppress(OSError), written_whole(_record(source.name)) as temporary:
        temporary.write_text(json.dumps({"configs": source.configs, "files": spec.files}))
    return spec


def _on_hub(hub_id: str, token: str | None) -> Source:
    @cache
    def has(file: str) -> bool:
        try:
            hub.size_of(hub_id, file, token)
        except hub.NoSuchFileError:
            return False
        return True

    configs = {file: _json(hub.download(hub_id, file, token), hub_id) for file in CONFIGS if has(file)}
    return Source(hub_id, hub_id, configs, has)


def _remembered(hub_id: str) -> EncoderSpec | None:
    try:
        record = json.loads(_record(hub_id).read_bytes())
        return describe(Source(hub_id, hub_id, record["configs"], record["files"].__contains__))
    except (OSError, ValueError, KeyError):
        return None


def _record(hub_id: str) -> Path:
    """The hub's own cache cannot say which files exist before they are downloaded, so this does."""
    return Path(constants.HF_ASSETS_CACHE, "slidesage", f"{hub_id.replace('/', '--')}.json")
