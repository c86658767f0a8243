from slidesage.errors import CohortError, SlideError
from slidesage.figures.spreadsheets import as_csv
from slidesage.morphometry.aggregation import SlideTable, aggregate, slide_rows
from slidesage.morphometry.definitions import DEFINITIONS
from slidesage.morphometry.importing.tables import import_features
from slidesage.morphometry.measuring import measure_slide
from slidesage.morphometry.objects import load_objects, object_rows, save_objects, usual_ranges
from slidesage.morphometry.storage import save_table
from slidesage.progress import tracked
from slidesage_backend.artifacts import morphometry_steps as steps
from slidesage_worker.tasks.outlines import opened, stored
from slidesage_worker.work import Made, Work


def measure(step: steps.MeasureSlide, work: Work) -> Made:
    slide, outlines, definition = opened(step, work), stored(step.outlines, work), DEFINITIONS[step.definition]
    try:
        table = measure_slide(slide, step.slide_mpp, outlines, definition, step.thresholds, work.progress)
    except SlideError as error:
        return Made({"problem": str(error)})
    save_objects(table, work.out / steps.OBJECTS)
    return Made({"notes": table.notes})


def tabulate(step: steps.TabulateSlides, work: Work) -> Made:
    if not step.objects:
        raise CohortError(f"No slide could be measured. For example, {step.why_none}")
    tables = {name: load_objects(work.site.artifact(key) / steps.OBJECTS) for name, key in step.objects.items()}
    # Slide by slide, since a cohort's million objects would not fit in memory as rows of text.
    with (work.out / steps.OBJECTS_CSV).open("wb") as file:
        for name in tracked([name for name, table in tables.items() if table.names], work.progress):
            text = as_csv(object_rows({name: tables[name]}))
            file.write(text.partition(b"\n")[2] if file.tell() else text)
    made = _save(aggregate(tables, [step.statistic]), work)
    return Made(made.summary | {"ranges": usual_ranges(list(tables.values()))})


def take_table(step: steps.ImportHandcrafted, work: Work) -> Made:
    files = {name: (work.site.root / path).read_bytes() for name, path in step.paths.items()}
    return _save(import_features(files, [step.statistic]), work)


def _save(table: SlideTable, work: Work) -> Made:
    save_table(table, work.out / steps.TABLE)
    (work.out / steps.SLIDES_CSV).write_bytes(as_csv(slide_rows(table)))
    size = {"rows": len(table.slides), "features": len(table.columns)}
    return Made(size | {"definition": table.definition, "notes": table.notes})
