"""Finding an encoder's files: in a folder, in the Hugging Face cache, or by downloading them."""

from pathlib import Path

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import GatedRepoError, HfHubHTTPError

from slidesage.encoders.catalogue import EncoderSpec
from slidesage.errors import EncoderError


def installed_at(spec: EncoderSpec, models_dir: Path) -> Path | None:
    """The folder that holds all the encoder's files, if this machine has one."""
    folders = [spec.folder or models_dir / spec.name]
    if spec.hub_id and isinstance(cached := try_to_load_from_cache(spec.hub_id, spec.files[0]), str):
        folders.append(Path(cached).parent)
    return next((folder for folder in folders if all((folder / file).is_file() for file in spec.files)), None)


def check_available(spec: EncoderSpec, models_dir: Path) -> None:
    """Raise unless the files are here or the hub offers them. Nothing is downloaded."""
    if installed_at(spec, models_dir) is None:
        url = hf_hub_url(_hub_id(spec), spec.files[0])
        try:
            get_hf_file_metadata(url, timeout=8)
        except Exception as error:
            raise _unavailable(spec, models_dir, error) from error


def fetch(spec: EncoderSpec, models_dir: Path) -> Path:
    """The folder that holds the encoder's files, downloaded first if need be."""
    if folder := installed_at(spec, models_dir):
        return folder
    check_available(spec, models_dir)
    try:
        downloaded = [hf_hub_download(_hub_id(spec), file) for file in spec.files]
    except Exception as error:
        raise _unavailable(spec, models_dir, error) from error
    return Path(downloaded[0]).parent


def _hub_id(spec: EncoderSpec) -> str:
    if spec.hub_id is None:
        raise EncoderError(f"The files of {spec.title} are no longer in their folder. Put them back.")
    return spec.hub_id


def _unavailable(spec: EncoderSpec, models_dir: Path, error: Exception) -> EncoderError:
    if isinstance(error, GatedRepoError):
        cause = f"it is gated. Ask for access at huggingface.co/{spec.hub_id} and set HF_TOKEN"
    elif isinstance(error, HfHubHTTPError):
        cause = f"huggingface.co answered {error.response.status_code} for {spec.hub_id}. Try from another network"
    elif isinstance(error, OSError) and error.errno:
        cause = f"it could not be saved ({error.strerror}). Make room"
    else:
        cause = "huggingface.co cannot be reached. Connect this machine"
    return EncoderError(
        f"{spec.title} is not on this machine, and {cause}, copy {' and '.join(spec.files)} "
        f"into {models_dir / spec.name}, or choose another encoder."
    )
