"""Which of the files dropped on the browser travel together, judged by their names before any is sent."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from slidesage.slides.dicom import may_be_dicom
from slidesage.slides.file_sets import HAMAMATSU_SETS, MRXS_INDEX, NO_MRXS_FOLDER
from slidesage.slides.finding import NO_MRXS, companions
from slidesage.slides.formats import ARCHIVE_SUFFIXES, SLIDE_SUFFIXES, slide_name, suffix_among

_HAMAMATSU_PARTS = (*HAMAMATSU_SETS, ".jpg", ".ngr", ".opt")


@dataclass(frozen=True)
class Bundle:
    name: str
    """To upload it under."""
    paths: list[str]
    packed: bool
    """Whether to send the files as one tar archive."""


def bundled(given: Sequence[str]) -> tuple[list[Bundle], dict[str, str]]:
    """What to upload, and why some of the rest is not. Tables, notes and the like go without a word."""
    paths = {PurePosixPath(path): path for path in given}
    mrxs = {path.with_suffix(""): path for path in paths if path.suffix.lower() == ".mrxs"}
    hamamatsu = {path.parent: path for path in paths if path.suffix.lower() in HAMAMATSU_SETS}
    sets: dict[tuple[PurePosixPath, str], list[PurePosixPath]] = defaultdict(list)
    single, passed_over = [], {}
    for path in paths:
        leads = hamamatsu if suffix_among(path.name, _HAMAMATSU_PARTS) else mrxs
        if lead := path if path.suffix.lower() == ".mrxs" else leads.get(path.parent):
            sets[lead, slide_name(lead.name)].append(path)
        elif may_be_dicom(path):
            sets[path.parent, "/".join(path.parent.parts) or "DICOM"].append(path)
        elif suffix_among(path.name, (*SLIDE_SUFFIXES, *ARCHIVE_SUFFIXES)):
            single.append(path)
        elif path.name == MRXS_INDEX:
            passed_over[path] = NO_MRXS
        elif len(path.parts) == 1:  # It was chosen by hand.
            passed_over[path] = "Its name is not that of a slide or of an archive."
    passed_over |= {lead: NO_MRXS_FOLDER for lead in mrxs.values() if len(sets[lead, slide_name(lead.name)]) == 1}
    passed_over |= companions([*single, *mrxs.values(), *hamamatsu.values()])
    bundles = [Bundle(path.name, [paths[path]], False) for path in single if path not in passed_over]
    bundles += [
        Bundle(f"{name[-250:]}.tar", [paths[path] for path in sorted(files)], True)
        for (lead, name), files in sets.items()
        if lead not in passed_over
    ]
    return bundles, {paths[path]: why for path, why in passed_over.items()}
