"""Slides of many files, what else lies in their folders, and archives of them."""

import io
import shutil
import tarfile
import zipfile

import pytest

from slidesage.errors import SlideError
from slidesage.slides import archives
from slidesage.slides.archives import unpack
from slidesage.slides.finding import find_slides, name_of
from slidesage.slides.survey import survey_slide
from tests.support.slide_formats import scene, write_dicom, write_mrxs, write_vms, write_zip

SCENE = scene(768, 512)


def problem_of(path):
    survey = survey_slide(path)
    assert survey.status == "unreadable"
    return survey.problem


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("a.mrxs", "a/Data0001.dat"),
        ("a.mrxs", "a/Index.dat"),
        ("a.mrxs", "a/Slidedat.ini"),
        ("a.vms", "a(1,0).jpg"),
        ("a.vms", "a_map2.jpg"),
    ],
)
def test_a_missing_part_is_named(tmp_path, name, part):
    path = (write_mrxs if name == "a.mrxs" else write_vms)(tmp_path / name, SCENE)
    (tmp_path / part).unlink()
    assert f"incomplete: it lacks '{part}'" in problem_of(path)


def test_an_mrxs_file_and_its_folder_each_ask_for_the_other(tmp_path):
    shutil.rmtree(write_mrxs(tmp_path / "a.mrxs", SCENE).with_suffix(""))
    write_mrxs(tmp_path / "b.mrxs", SCENE).unlink()
    found = find_slides(tmp_path)
    assert found.slides == [tmp_path / "a.mrxs"]
    assert "folder of the same name" in problem_of(tmp_path / "a.mrxs")
    assert ".mrxs file is not beside its folder" in found.passed_over[tmp_path / "b" / "Slidedat.ini"]


def test_an_mrxs_slide_with_a_short_data_file_is_damaged_rather_than_without_a_scale(tmp_path):
    path = write_mrxs(tmp_path / "a.mrxs", SCENE)
    (tmp_path / "a" / "Data0000.dat").write_bytes(b"")
    assert "is damaged" in problem_of(path)


def test_an_index_that_an_editor_has_changed_is_named(tmp_path):
    path, index = write_mrxs(tmp_path / "a.mrxs", SCENE), tmp_path / "a" / "Slidedat.ini"
    index.write_bytes(index.read_bytes().replace(b"\r\n", b" \r\n"))
    assert "Slidedat.ini, or the .vms file) is damaged, has been edited" in problem_of(path)


def test_an_index_cannot_name_a_part_outside_its_folder(tmp_path):
    path, index = write_mrxs(tmp_path / "a.mrxs", SCENE), tmp_path / "a" / "Slidedat.ini"
    (tmp_path / "a" / "Data0000.dat").rename(tmp_path / "elsewhere.dat")
    index.write_bytes(index.read_bytes().replace(b"Data0000.dat", b"../elsewhere.dat"))
    assert "outside its own folder" in problem_of(path)


def test_a_linked_folder_is_not_left_out_in_silence(tmp_path):
    (tmp_path / "cohort").mkdir()
    (link := tmp_path / "cohort" / "site B").symlink_to(write_vms(tmp_path / "disk" / "a.vms", SCENE).parent)
    assert "link to a folder" in find_slides(tmp_path / "cohort").passed_over[link]
    assert find_slides(link).slides == [link / "a.vms"]


def test_two_dicom_series_in_one_folder_are_two_slides(tmp_path):
    for case, width in (("A", 768), ("B", 512)):
        write_dicom(tmp_path, SCENE[:, :width], [f"case {case}_{n}.dcm" for n in (2, 1, 0)])
    found = find_slides(tmp_path)
    assert {name_of(path): len(files) for path, files in found.files.items()} == {"case A": 3, "case B": 3}
    assert [survey_slide(path).width_px for path in found.slides] == [768, 512]
    assert find_slides(*tmp_path.glob("case A*")).slides == [tmp_path / "case A_2.dcm"]


def test_a_series_with_a_folder_to_itself_takes_its_name(tmp_path):
    write_dicom(tmp_path / "S-17.2" / "DICOM", SCENE, ["IM000001", "IM000002", "1.2.840.3"])
    assert [name_of(path) for path in find_slides(tmp_path).slides] == ["S-17.2"]


@pytest.mark.parametrize(
    ("lost", "reason"), [(["base.dcm"], "not the file at full resolution"), (["base.dcm", "low.dcm"], "no level")]
)
def test_a_dicom_series_without_its_full_resolution_is_incomplete(tmp_path, lost, reason):
    write_dicom(tmp_path, SCENE)
    for name in lost:
        (tmp_path / name).unlink()
    (path,) = find_slides(tmp_path).slides
    assert reason in problem_of(path)


def test_what_lies_beside_slides_is_passed_over_with_a_reason(tmp_path):
    slides = ["a.1.svs", "a.2.svs", "b.ome.tif", "biopsy.png", "macrometastasis.tif", "with_annotations/c.tif"]
    beside = ["a.1.jpg", "a.1.tif", "b.czi", "b_mask.tif", "x_label.png", "thumbnails/d.png", "more.zip"]
    for name in [*slides, *beside, "._a.1.svs", "__MACOSX/e.svs", "notes.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = find_slides(tmp_path)
    assert [name_of(path) for path in found.slides] == ["a.1", "a.2", "b", "biopsy", "macrometastasis", "c"]
    assert set(found.passed_over) == {tmp_path / name for name in beside}
    assert find_slides(tmp_path / "b_mask.tif").slides == [tmp_path / "b_mask.tif"]


def zipped(path, members, change=lambda content: content):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    path.write_bytes(change(content.getvalue()))
    return path


def test_names_survive_the_zips_of_windows_and_macos(tmp_path):
    members = {"scans\\a.svs": b"1", "M__ller.svs": b"2", "G#nther.svs": b"3", "Łódź.svs": b"4"}
    older = {b"M__ller": "Müller".encode(), b"G#nther": "Günther".encode("cp437")}
    archive = zipped(tmp_path / "A.ZIP", members)
    for stand_in, name in older.items():
        archive.write_bytes(archive.read_bytes().replace(stand_in, name))
    unpack(archive, tmp_path / "out")
    found = {name_of(path): path.read_bytes() for path in find_slides(tmp_path / "out").slides}
    assert found == {"a": b"1", "Müller": b"2", "Günther": b"3", "Łódź": b"4"}


@pytest.mark.parametrize("name", ["../a.svs", "..\\a.svs", "b/../../a.svs", "C:\\a.svs", "{folder}/a.svs"])
def test_a_name_that_leads_out_of_an_archive_is_refused_before_anything_is_written(tmp_path, name):
    archive = zipped(tmp_path / "a.zip", {"first.svs": b"1", name.format(folder=tmp_path): b"2"})
    with pytest.raises(SlideError, match="outside the archive's folder"):
        unpack(archive, tmp_path / "out")
    assert list(tmp_path.rglob("*.svs")) == []


def test_a_link_in_an_archive_is_refused(tmp_path):
    link = tarfile.TarInfo("a.svs")
    link.type, link.linkname = tarfile.SYMTYPE, "../a.tar"
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.addfile(link)
    with pytest.raises(SlideError, match="is a link"):
        unpack(tmp_path / "a.tar", tmp_path / "out")


def test_an_archive_past_a_limit_is_refused_by_its_index(tmp_path, monkeypatch):
    def declaring_4_gb(content):
        size = content.rindex(b"PK\1\2") + 24
        return content[:size] + (4 * 10**9).to_bytes(4, "little") + content[size + 4 :]

    with pytest.raises(SlideError, match=r"would take 4\.0 GB, and the limit for one of its size is 1\.0 GB"):
        unpack(zipped(tmp_path / "a.zip", {"a.svs": bytes(1000)}, declaring_4_gb), tmp_path / "swollen")
    monkeypatch.setattr(archives, "MOST_MEMBERS", 3)
    with pytest.raises(SlideError, match="holds more than"):
        unpack(zipped(tmp_path / "b.zip", dict.fromkeys("abcd", b"")), tmp_path / "crowded")
    assert list(tmp_path.glob("*/*")) == []


def test_an_interrupted_archive_is_called_cut_short(tmp_path):
    write_mrxs(tmp_path / "scans" / "a.mrxs", SCENE)
    archive = write_zip(tmp_path / "a.zip", tmp_path / "scans")
    archive.write_bytes(archive.read_bytes()[:-100])
    with pytest.raises(SlideError, match="cut short"):
        unpack(archive, tmp_path / "out")
