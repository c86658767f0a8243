"""What a paper's methods section needs, written from what was really done."""

import re
from collections import Counter
from collections.abc import Sequence

from slidesage.figures.style import Table
from slidesage.findings import Findings
from slidesage.mil import protocol
from slidesage.outcomes.roster import LeftOut
from slidesage.resampling import RESAMPLES
from slidesage.wording import counted


def methods_paragraph(findings: Findings) -> str:
    parts = (_cohort, _features, _limit, _model, _testing, _concepts)
    seed, version = findings.settings["seed"], findings.versions["slidesage"]
    return " ".join(
        [*filter(None, (part(findings) for part in parts)), f"We used SlideSage {version}, with seed {seed}."]
    )


def flow_table(findings: Findings) -> Table:
    roster, rows = findings.roster, []
    for noun, kept, left in (
        ("Patients", len(roster.members), roster.patients_left_out),
        ("Slides", len(roster.slides), roster.slides_left_out),
    ):
        rows.append([f"{noun} given", f"{kept + len(left):,}"])
        rows += [[f"↳ {reason}", f"−{count:,}"] for reason, count in _by_reason(left)]
        rows.append([f"{noun} analysed", f"{kept:,}"])
    if seen := sum(findings.assessment.was_in_training):
        rows.append(["Patients tested, being new to the model", f"{len(roster.members) - seen:,}"])
    return Table(
        "Patient flow", "From what was given to what was analysed, with each reason.", ["Step", "Number"], rows
    )


def _by_reason(left_out: Sequence[LeftOut]) -> list[tuple[str, int]]:
    """Reasons that differ only in a row's number or a patient's name are one."""
    particular = r" in rows? [\d, ]*\d|(?<=Its patient), '.*',"
    return Counter(re.sub(particular, "", entry.reason) for entry in left_out).most_common()


def _cohort(findings: Findings) -> str:
    roster = findings.roster
    events = f", with {counted(roster.events, 'event')}" if roster.events else ""
    drawn = findings.settings["slides_of_a_patient"] != "pooled"
    several = " One slide was drawn at random for each patient." if drawn else ""
    if len(roster.slides) > len(roster.members):
        several = " Each patient's slides were pooled into one bag."
    kind = "simulated patient" if findings.simulated else "patient"
    return (
        f"We analysed {counted(len(roster.slides), 'slide')} of {counted(len(roster.members), kind)}{events}.{several}"
    )


def _features(findings: Findings) -> str:
    used = findings.settings
    patches = f"Patches of {used['patch_px']} px" if "patch_px" in used else "Patches"
    patches += f" at {used['magnification']:g}×" if "magnification" in used else ""
    encoder = "an encoder that was not recorded" if used["encoder"] == "not known" else used["encoder"]
    sample = f" At most {used['first_look_patches']} patches of each slide were used." if findings.first_look else ""
    encoder = f"{encoder}, in {used['precision']} arithmetic" if "precision" in used else encoder
    return f"{patches} {'had been' if used['features'] == 'imported' else 'were'} embedded with {encoder}.{sample}"


def _limit(findings: Findings) -> str:
    used = findings.settings
    if "limited_to" not in used:
        return ""
    return f"The analysis was limited to {used['limited_to']}: {used['patches_kept']:,} of {used['patches']:,}."


def _model(findings: Findings) -> str:
    used, classes = findings.settings, findings.assessment.classes
    if "frozen_model" in used:
        return f"A model that had been trained before, {used['frozen_model']}, was applied unchanged."
    head = (
        "a class-weighted cross-entropy" if classes else f"a discrete-time survival loss on up to {protocol.BINS} bins"
    )
    reads = " on each patch's similarities to the concept prompts alone" if used.get("text_only") else ""
    folds = f"stratified by {'class' if classes else 'event and event-time quartile'}"
    if "sites_apart" in used:
        folds = f"that kept the values of '{used['sites_apart']}' apart"
    tried = used["settings_tried"]
    chosen = "fixed in advance" if tried == 1 else f"chosen among {tried} settings on the validation folds"
    sampled = ""
    if patches := used.get("patches_per_step"):
        sampled = f" Each step saw a fresh sample of up to {patches:,} patches; validation and testing used them all."
    return (
        f"{'A gated' if used['gated'] else 'An'} attention-based multiple-instance model was trained{reads} with "
        f"{head}, by Adam for up to {protocol.MOST_EPOCHS} epochs with a patience of {protocol.PATIENCE}, in "
        f"{protocol.FOLDS} folds of patients {folds} (three to train, one to validate and one to test). A learning "
        f"rate of {used['learning_rate']:g} and {used['hidden']} hidden units were {chosen}.{sampled}"
    )


def _testing(findings: Findings) -> str:
    if (endpoint := findings.endpoint) is None:
        return ""
    test, widening = "its standard deviation under permutation", endpoint.fold_correlation
    if "sites_apart" in findings.settings:
        test = f"{protocol.SHUFFLES} models trained on outcomes shuffled within sites"
    elif widening > 1:
        test += f" within folds, times √{widening**2:g} since folds share training patients"
    where = " in each test fold and averaged" if widening > 1 else ""
    seen = sum(findings.assessment.was_in_training)
    less = f" {counted(seen, 'patient')} whom the model was trained on took no part in any test on outcomes." * bool(
        seen
    )
    return f"The {findings.metric} was computed{where}, and tested against chance, one-sided, by {test}.{less}"


def _concepts(findings: Findings) -> str:
    used, dictionary = findings.settings, findings.dictionary
    if not findings.concepts:
        return ""
    sources = Counter(concept.source for concept in dictionary)
    given = []
    if sources["text"] and isinstance(templates := used["templates"], list):
        named = f" ({used['dictionary']})" if "dictionary" in used else ""
        given.append(f"{counted(sources['text'], 'term')}{named}, each in {counted(len(templates), 'prompt template')}")
    if sources["examples"]:
        given.append(
            f"{counted(sources['examples'], 'concept')} given by example images, relative to the cohort's tissue"
        )
    space = used.get("concept_encoder", "their features")
    folded = len(set(findings.assessment.fold)) > 1
    sentences = [
        f"Following SAGE (Lamane et al. 2026), patches were scored in the space of {space} against "
        f"{' and '.join(given) or 'concepts'}, and the scores were averaged with the model's attention.",
        f"Each concept's Spearman correlation with the prediction was given an interval and a p-value by {RESAMPLES:,} "
        f"bootstrap resamples and permutations{', all within folds and averaged over them' * folded}, with Benjamini "
        "and Hochberg's correction.",
    ]
    if findings.endpoint:
        regression = "logistic" if findings.assessment.classes else "Cox"
        sentences.append(
            f"Its association with the outcome is from {regression} regression{', stratified by fold' * folded}."
        )
    if findings.tries:
        sentences.append(f"{counted(findings.tries, 'further concept')}, tried afterwards, had Holm's correction.")
    return " ".join(sentences)
