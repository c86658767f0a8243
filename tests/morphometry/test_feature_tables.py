from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slidesage.errors import TableError
from slidesage.figures.spreadsheets import as_csv, as_workbook
from slidesage.morphometry.aggregation import aggregate, slide_rows
from slidesage.morphometry.definitions import LAB, STANDARD
from slidesage.morphometry.importing.tables import import_features
from slidesage.morphometry.objects import ObjectTable, object_rows
from slidesage.outlines.classes import classes_of
from tests.support.properties import SEEDED, damaged


def measured(definition, labels, seed):
    values = np.random.default_rng(seed).integers(1, 4000, (len(labels), 72)) / 8
    values[0, 5] = np.nan
    return ObjectTable(
        definition=definition.name,
        features=tuple(feature.name for feature in definition.features),
        classes=classes_of({"": "tubules"}),
        names=tuple(f"#{number}" for number in range(len(labels))),
        labels=labels,
        values=values,
        points_px=np.ones((len(labels), 2)),
        predicted=bool(seed),
    )


def imported(text, **options):
    return import_features({"features.csv": text.encode()}, **options)


@pytest.mark.parametrize("definition", [STANDARD, LAB], ids=["standard", "lab"])
def test_our_own_tables_come_back(definition):
    tables = {"007": measured(definition, ("tubules", "tubules"), 0), "b": measured(definition, ("arteries",), 1)}
    original = aggregate(tables, ("mean", "max"))
    for rows in (slide_rows(original), object_rows(tables)):
        table = import_features({"ours.csv": as_csv(rows)}, ("mean", "max"))
        assert (table.columns, slide_rows(table)) == (original.columns, slide_rows(original))


def test_a_percentage_is_doubted_where_no_slide_has_one_of_its_classes():
    glomeruli = "non_globally_sclerotic_glomeruli", "globally_sclerotic_glomeruli"
    one, both = (aggregate({"a": measured(STANDARD, labels, 0)}) for labels in (glomeruli[:1], glomeruli))
    assert ["(%)" in table.notes[-1] for table in (one, both)] == [True, False]


def test_pixels_of_different_sizes_are_not_compared_in_silence():
    assert "0.25 to 0.5 µm/px" in LAB.doubts([0.25, 0.5])[0]
    assert LAB.doubts([0.25, 0.252]) == STANDARD.doubts([0.25, 0.5]) == []


def lab_workbook(layer, second_compartment, offset):
    sheets = {}
    families = {
        "distance": "Distance Transform",
        "colour": "Color",
        "texture": "Texture",
        "morphology": "Morphological",
    }
    for family, title in families.items():
        names = {n: f.lab_name for n, f in enumerate(LAB.features) if f.family == family}
        sheets[f"{title} Features"] = [
            {"": row}
            | {name.replace("Eosinophilic", second_compartment): offset + n + row for n, name in names.items()}
            | {"compartment_ids": f"{layer}_{row}"}
            for row in range(3)
        ]
    return as_workbook(sheets | {"Bounding Boxes": [{"": row, "x1": 1, "y1": 2, "x2": 3, "y2": 4} for row in range(3)]})


def test_the_labs_workbooks_under_both_names():
    table = import_features(
        {
            "A/tubules_Features.xlsx": lab_workbook("tubules", "Eosinophilic", 0),
            "A/arteriesarterioles_Features.xlsx": lab_workbook("arteries/arterioles", "Eosinophilic", 100),
            "B_tubules_Features.xlsx": lab_workbook("tubules", "PAS", 200),
        }
    )
    assert (table.definition, table.slides, table.values.shape) == ("lab", ("A", "B"), (2, 288))
    np.testing.assert_array_equal(table.values[:, 72:144], np.arange(72) + np.array([[1], [201]]))
    np.testing.assert_array_equal(table.values[:, :72], np.arange(72) + np.array([[101], [np.nan]]))
    assert "before April 2024" in table.notes[0]


def test_the_labs_columns_for_slides():
    table = imported("Slide,tubules_Mean Red PAS_Mean,arteries/arterioles_Nuclei Area_Standard Deviation\na.svs,1,2\n")
    assert (table.definition, table.slides) == ("lab", ("a",))
    assert [column.name for column in table.columns] == ["tubules.pas_mean_red", "arteries.nuclei_area_px2.sd"]


def test_our_names_are_known_after_a_spreadsheet_has_tidied_them():
    table = imported("SLIDE,Tubules.Object Area Um2\na,1\n")
    assert (table.definition, table.columns[0].name) == ("standard", "tubules.object_area_um2")


def test_anybodys_objects_with_decimal_commas_and_gaps():
    table = imported(
        "Case;Class;Area;Reader\np1;Gland;1,5;x\np1;Gland;2,5;x\np1;Gland;n/a;y\np2;Duct;7;y\nTotal;;11;\n"
    )
    assert [column.name for column in table.columns] == ["duct.Area", "gland.Area"]
    np.testing.assert_array_equal(table.values, [[np.nan, 2], [7, np.nan]])
    assert (table.definition, table.tallies["gland.count"].tolist()) == ("imported", [3, 0])
    assert "'Reader'" in table.notes[0]


def test_features_are_not_taken_for_a_box_or_a_tally():
    table = imported("patient,x1,x2,x3,nuclei.count\na,1,2,3,4\n")
    assert [column.name for column in table.columns] == ["x1", "x2", "x3", "nuclei.count"]
    assert len(imported("slide,object,x1,y1,x2,y2,area\na,1,1,2,3,4,5\n").columns) == 1


@pytest.mark.parametrize("text", ["id,stain,area\na,PAS,1\nb,PAS,2\n", "id,name,area\n1,a,1\n2,b,2\n"])
def test_an_id_names_the_rows_unless_it_only_numbers_them(text):
    assert imported(text).slides == ("a", "b")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("slide,area\na,1\nb,2\nc,big\n", "Row 4 has 'big' in 'area'"),
        ("slide,area\na,1\n,2\nb,3\n", "Row 3 names no slide"),
        ("area,length\n1.5,2\n3.5,4\n", "whose each row is"),
        (",area\n0,1.5\n1,2.5\n", "whose each row is"),
        ("slide,remark\na,good\nb,poor\n", "no column of numbers"),
        ("slide,tubules.object_area_um2,tubules.pas_area_px2\na,1,2\n", "mixes the definitions"),
        ("slide,definition,nuclei_count\na,lab,1\nb,standard,2\n", "mixes the definitions"),
        ("1,2,3\n4,5\n---\n", "Object 2"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(text, cause):
    with pytest.raises(TableError, match=f"'features.csv'.*{cause}"):
        imported(text)


def test_real_glomeruli_by_patient(data):
    path = data / "kidney/glomerular_features/Tervaert_Patient_level.txt"
    table = import_features({path.name: path.read_bytes()})
    assert (table.values.shape, table.tallies["objects.count"].sum()) == ((54, 232), 2618)
    first = np.loadtxt(path, delimiter=",", max_rows=105, usecols=range(232))
    np.testing.assert_allclose(table.values[0], np.nanmean(first, axis=0))


def test_repeated_slides_are_said_to_be_objects():
    assert "several rows for 'a'" in imported("slide,area\na,1\na,3\nb,2\n").notes[0]


_VALUES = st.lists(st.tuples(st.floats(-1e9, 1e9, width=32), st.integers(0, 999)), min_size=2, max_size=6)


@SEEDED
@given(_VALUES, st.sampled_from([",", ";", "\t"]), st.sampled_from(["007", "=a", "-b", "S 1."]))
def test_any_numbers_come_back_by_slide_and_as_means_of_objects(values, separator, prefix):
    rows = [{"slide": f"{prefix}{n}", "area": f"{area:.4f}", "cells": cells} for n, (area, cells) in enumerate(values)]
    wanted = np.array([(float(row["area"]), row["cells"]) for row in rows])
    rows = [row | {"area": float(row["area"])} for row in rows]
    text = as_csv(rows).decode().replace(",", separator)
    for table in (imported(text, mark="."), import_features({"a.xlsx": as_workbook({"a": rows})})):
        assert table.slides == tuple(row["slide"] for row in rows)
        np.testing.assert_allclose(table.values, wanted)
    objects = as_csv([row | {"slide": "a", "object": n} for n, row in enumerate(rows)]).decode()
    np.testing.assert_allclose(imported(objects).values, [wanted.mean(axis=0)], atol=1e-3)


@SEEDED
@given(damaged(b"slide,class,area\na,gland,1.5\na,duct,2\nb,gland,3\n") | damaged(b"1,2\n3,4\n---\n5,6\n---\n"))
def test_a_damaged_table_gives_a_value_for_each_slide_and_column_or_a_sentence(content):
    with suppress(TableError):
        table = import_features({"a.csv": content})
        assert table.values.shape == (len(set(table.slides)), len(table.columns))
