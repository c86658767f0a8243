"""What a reader must know in order to weigh an analysis."""

from collections.abc import Sequence

from slidesage.mil.protocol import FEW_EVENTS
from slidesage.outcomes.roster import Roster
from slidesage.wording import counted
from slidesage_backend.analyses.selection import Selection
from slidesage_backend.limits.wording import limit_notes

_HOW_TO_GET_CONCEPTS = (
    "so there is a model and its attention but no concept profile. To get one, add example images of each concept "
    "(on the command line, --concepts FOLDER), mark patches on a slide, or choose an encoder that reads text."
)


def selection_notes(selection: Selection) -> list[str]:
    notes, encoder = [], selection.concept_encoder
    if selection.embedders and (sample := selection.settings.first_look):
        notes.append(
            f"This is a first look, at no more than {sample:,} evenly spread patches of each slide. "
            "Completing it embeds only the rest."
        )
    if not selection.terms and not selection.examples:
        if encoder is None:
            notes.append(
                "The encoder that made these features is not known, so there is no concept profile. To get one, "
                "confirm it (on the command line, --encoder), or add the slides and a second encoder for concepts."
            )
        elif encoder.reads_text:
            notes.append("No concepts were chosen, so there is a model and its attention but no concept profile.")
        else:
            notes.append(f"{encoder.title} does not read text, {_HOW_TO_GET_CONCEPTS}")
    if name := selection.uncurated:
        notes.append(f"The dictionary '{name}' was not curated by a pathologist. Check its example patches.")
    if unseen := sum(source.scan is None for source in selection.sources.values()):
        notes.append(
            f"There are no maps or example patches for {counted(unseen, 'feature file')}. Those need coordinates, "
            "and a slide of the same name that they fit. Add the slides, and update the analysis."
        )
    if selection.model and selection.model.card.trained_on is None:
        notes.append(
            "The model does not record whom it was trained on. Any such patients here flatter its performance."
        )
    card = selection.model.card if selection.model else None
    return notes + limit_notes(selection.settings.limit, selection.areas.values(), len(selection.sources), card)


def roster_notes(roster: Roster, was_in_training: Sequence[bool] = ()) -> list[str]:
    notes = []
    if 0 < roster.events < FEW_EVENTS:
        notes.append(
            f"With {counted(roster.events, 'event')}, fewer than {FEW_EVENTS}, every estimate is rough and a real "
            "effect can be missed."
        )
    if pooled := sum(len(member.slides) > 1 for member in roster.members):
        notes.append(f"Where a patient has several slides ({pooled:,} of {len(roster.members):,}), they are pooled.")
    if seen := sum(was_in_training):
        notes.append(
            f"The model was trained on {seen:,} of these {len(roster.members):,} patients, going by their ids and "
            "files. They are flagged, and do not count towards its performance."
        )
    return notes
