import pytest

from mocaviewer.io.moca import MARKERS
from mocaviewer.io.skeletons import built_in, recognise, save_definition
from mocaviewer.locations import RESOURCES
from mocaviewer.model import Skeleton


def test_every_built_in_definition_is_recognised_from_its_own_names():
    assert len(built_in()) == len(list((RESOURCES / "skeletons").iterdir()))
    for definition in built_in():
        found = recognise(sorted({end.split("|")[0] for bone in definition.bones for end in bone}))
        assert found.name == definition.name
        assert found.lead


@pytest.mark.parametrize("prefixes", [["Ann:"], ["Ann:", "Bo:"], ["Ann_"]])
def test_each_subject_gets_bones_of_their_own(prefixes):
    found = recognise([prefix + name.lower() for prefix in prefixes for name in MARKERS])
    assert (found.name, found.lead, len(found.bones)) == ("MoCA arm", f"{prefixes[0]}palm", 5 * len(prefixes))
    assert all(a[:3] == b[:3] for a, b in found.bones)


def test_half_a_body_is_enough_and_unknown_markers_stay_points():
    legs = [side + name for side in "LR" for name in ("ASI", "PSI", "KNE", "ANK", "HEE", "TOE")]
    assert recognise(legs).name == "Plug-in Gait"
    assert recognise(["Nose", "Neck", "Tail"]) == recognise([]) == Skeleton()


def test_a_saved_definition_fits_other_subjects_and_beats_the_built_in_one():
    path = save_definition(Skeleton("../Mine", (("Ann:PALM", "Ann:IND"),)))
    assert save_definition(Skeleton("../Mine", (("Ann:PALM", "Ann:LIT"),), "Ann:LIT")) == path
    path.with_name("damaged.toml").write_text("name = [")
    assert recognise([f"Bo:{name}" for name in MARKERS]) == Skeleton(
        "../Mine", (("Bo:PALM", "Bo:LIT"),), "Bo:LIT"
    )
