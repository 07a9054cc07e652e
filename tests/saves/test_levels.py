"""A level is saved as plain data, and those that release 0.1.0 pickled open whole."""

import copy
import io
import pickle
import zlib
from pathlib import Path

import numpy as np
import pytest
from saves.level_samples import FILES, level_answers, make_levels

import pathfind as pf

FORMAT_1 = Path(__file__).parent / "format-1" / "levels.pickle.z"


class OnlyRestore(pickle.Unpickler):
    def find_class(self, module, name):
        assert (module, name) in {("pathfind", "restore"), ("_codecs", "encode"), ("__builtin__", "bytes")}
        return super().find_class(module, name)


class Dungeon(pf.Level):
    pass


@pytest.fixture(scope="module")
def levels(tmp_path_factory):
    return make_levels(tmp_path_factory.mktemp("levels"))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("y_up", [False, True])
def test_a_copy_answers_as_the_level_does(levels, name, y_up):
    level = levels[name, y_up]
    pickled = [OnlyRestore(io.BytesIO(pickle.dumps(level, protocol))).load() for protocol in (0, 5)]
    for restored in (copy.deepcopy(level), *pickled):
        assert level_answers(restored) == level_answers(level)
        assert restored.objects() == level.objects()
        assert restored.visits[0] is restored


def rounded(answer):
    """The saved answers are from one platform, and another may round a sine differently."""
    if isinstance(answer, list | tuple):
        return [rounded(each) for each in answer]
    return round(answer, 9) if isinstance(answer, float) else answer


@pytest.mark.skipif(
    int(np.__version__[0]) < 2 or type(Path()).__name__ != "PosixPath",
    reason="Release 0.1.0 pickled NumPy's and pathlib's own objects in a Level.",
)
def test_the_levels_of_format_1_open_whole():
    levels, answers = pickle.loads(zlib.decompress(FORMAT_1.read_bytes()))
    assert len(levels) == 2 * len(FILES)
    for key, level in levels.items():
        assert level.visits[0] is level
        assert rounded(level_answers(level)) == rounded(answers[key])
        assert level_answers(OnlyRestore(io.BytesIO(pickle.dumps(level))).load()) == level_answers(level)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_subclass_and_objects_that_lead_back_survive(levels, clone):
    level = copy.deepcopy(levels["orthogonal", False])
    level.__class__ = Dungeon
    door, pond = level.object("door"), level.object("pond")
    door.properties.update(leads_to=pond, level=level)
    pond.properties["leads_to"] = door
    for restored in (clone(level), clone(door).properties["level"]):
        found = restored.object("door").properties
        assert type(restored) is Dungeon
        assert found["level"] is restored
        assert found["leads_to"].properties["leads_to"].properties is found


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda state: state.pop("extent"), "lacks the field 'extent'"),
        (lambda state: state["layers"][0].update(colour=1), r"layers\[0\] has the unknown field"),
        (lambda state: state["layers"][0].update(kinds=9), "IndexError"),
        (lambda state: state["layers"][0]["flips"].update(shape=(4, 3)), "must be flips"),
        (lambda state: state["projection"].update(to_pixels=(0,) * 6), "flattens"),
    ],
)
def test_damage_is_named(levels, damage, message):
    restore, arguments, state = levels["orthogonal", False].__reduce__()
    damage(state)
    with pytest.raises(pf.InvalidValueError, match=f"saved Level is damaged.*{message}"):
        restore(*arguments).__setstate__(state)
