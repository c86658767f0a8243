"""The options of `slidesage run`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from slidesage_cli import options
from slidesage_cli.column_options import NONE_GIVEN, ColumnOptions, with_column_options
from slidesage_cli.options import Device, Encoder, Magnification, Mpp, Out, PatchPx, Seed


def _in(panel: str) -> Any:
    return lambda text, *names, **rest: Option(*names, help=text, rich_help_panel=panel, **rest)


_concept, _training, _asked, _frozen, _imported = map(
    _in, ("Concepts", "Training", "Other columns of the table", "A frozen model", "Features from elsewhere")
)
Exact = Annotated[bool, Option("--exact", help="Compute in float32, without trying faster arithmetic.")]
FeaturesName = Annotated[str | None, _imported("The dataset or table of features.")]
CoordsName = Annotated[str | None, _imported("The dataset of coordinates.")]
CoordsUnit = Annotated[Literal["px", "um"] | None, _imported("Level-0 pixels, or microns.")]
PatchSide = Annotated[float | None, _imported("A patch's side in that unit.", min=1)]


@with_column_options
def run(
    input_dir: Annotated[Path, Argument(help="A folder of slides or of feature files, or one of them.", exists=True)],
    out: Out,
    encoder: Encoder = None,
    patch_px: PatchPx = None,
    magnification: Magnification = None,
    mpp: Mpp = None,
    tissue: Annotated[Literal["colour", "hest"], Option(help="How the tissue is found.")] = "colour",
    first_look: Annotated[int | None, Option(help="Embed only this many patches of each slide.", min=8)] = None,
    exact: Exact = False,
    seed: Seed = 0,
    device: Device = None,
    outcomes: options.Outcomes = None,
    columns: ColumnOptions = NONE_GIVEN,
    concepts: Annotated[
        Path | None,
        _concept("A file of terms, an exported dictionary, or a sub-folder of images for each.", exists=True),
    ] = None,
    dictionary: Annotated[Literal["sage", "renal"] | None, _concept("One that ships. By default the paper's.")] = None,
    stain: Annotated[str, _concept("It takes the place of H&E in the templates.")] = "H&E",
    no_concepts: Annotated[bool, _concept("Only the model and its attention.", "--no-concepts")] = False,
    templates: Annotated[Path | None, _concept("Prompts with CLASSNAME in each.", exists=True, dir_okay=False)] = None,
    concept_encoder: Annotated[str | None, _concept("A second encoder, to score the concepts with.")] = None,
    explain_class: Annotated[str | None, _concept("The class that they are set against. By default the last.")] = None,
    quick: Annotated[bool, _training("Train one setting instead of nine.", "--quick")] = False,
    gated: Annotated[bool, _training("Gated attention.", "--gated")] = False,
    patches_per_step: Annotated[
        int | None, _training("Train faster, on a sample of each patient's patches, such as 2048.", min=8)
    ] = None,
    one_slide_each: Annotated[
        bool, _training("Draw a slide per patient instead of pooling.", "--one-slide-each")
    ] = False,
    text_only: Annotated[bool, _training("Train on the patches' similarities to the terms.", "--text-only")] = False,
    sites_apart: Annotated[str | None, _training("A column whose values no two folds share.")] = None,
    covariate: Annotated[list[str] | None, _asked("One that the model should add to. May be repeated.")] = None,
    subgroups: Annotated[str | None, _asked("One to give the profile by.")] = None,
    site: Annotated[str | None, _asked("The site, to check as a shortcut. By default one that is so named.")] = None,
    model: Annotated[
        Path | None, _frozen("A model.zip, a checkpoint, or a folder of predictions and attention.", exists=True)
    ] = None,
    model_outputs: Annotated[
        Literal["hazards", "risk", "survival", "classes"] | None, _frozen("What the model's outputs mean.")
    ] = None,
    model_class: Annotated[list[str] | None, _frozen("A class's name. Repeat it, in the order of the outputs.")] = None,
    new_ids: Annotated[bool, _frozen("Ids that it was trained on mean other patients here.", "--new-ids")] = False,
    slides: Annotated[Path | None, _imported("The features' slides, for maps and patches.", exists=True)] = None,
    features_name: FeaturesName = None,
    coords_name: CoordsName = None,
    coords_unit: CoordsUnit = None,
    patch_side: PatchSide = None,
) -> None:
    """Train a model, or apply a frozen one, and explain it. Run it again to resume."""
    from slidesage.features.importing.layout import Layout
    from slidesage.mil.cards import Meaning
    from slidesage_backend.results.context import Questions
    from slidesage_cli import run as command

    outputs = model_outputs or ("classes" if model_class else None)
    inputs = command.Inputs(
        folder=input_dir,
        slides=slides,
        mpp=mpp,
        segmenter=tissue,
        layout=Layout(features_name, coords_name, coords_unit, patch_side),
        outcomes=outcomes,
        columns=columns,
        concepts=concepts,
        dictionary=dictionary,
        stain=stain.strip() or "H&E",
        questions=Questions.model_construct(covariates=tuple(covariate or ()), subgroups=subgroups, site=site),
        no_concepts=no_concepts,
        templates=templates,
        model=model,
        meaning=Meaning(outputs, tuple(model_class or ())) if outputs else None,
    )
    settings = {
        "encoder": encoder,
        "patch_px": patch_px,
        "magnification": magnification,
        "first_look": first_look,
        "exact": exact,
        "concept_encoder": concept_encoder,
        "explained_class": explain_class,
        "same_ids_as_training": not new_ids,
        "one_slide_each": one_slide_each,
        "quick": quick,
        "gated": gated,
        "patches_per_step": patches_per_step,
        "text_only": text_only,
        "sites_apart": sites_apart,
        "seed": seed,
    }
    command.run(inputs, settings, out, device)
