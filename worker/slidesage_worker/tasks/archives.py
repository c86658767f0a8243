import shutil
import uuid

from slidesage.errors import SlideError
from slidesage.slides.archives import unpack
from slidesage.slides.finding import find_slides, name_of
from slidesage_backend.uploads.steps import UnpackSlides
from slidesage_backend.uploads.unpacked import Unpacked, register_unpacked
from slidesage_worker.work import Made, Work


def unpack_slides(step: UnpackSlides, work: Work) -> Made:
    shutil.rmtree(attempts := work.scratch / "unpacked", ignore_errors=True)
    root = attempts / uuid.uuid4().hex
    try:
        unpack(work.site.root / step.archive.path, root, work.progress)
        found = find_slides(root)
        if not found.slides:
            raise SlideError(f"The archive holds no slides. {found.why_none}")
    except BaseException:
        shutil.rmtree(root, ignore_errors=True)
        raise
    passed_over = {path.relative_to(root).as_posix(): why for path, why in found.passed_over.items()}
    names = map(name_of, found.slides)
    slides = [
        Unpacked(None if n == root.name else n, files) for n, files in zip(names, found.files.values(), strict=True)
    ]
    return Made(on_publish=lambda db: register_unpacked(db, work.site, step.slide_id, slides, passed_over))
