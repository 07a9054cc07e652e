"""Moving AI maps."""

import pytest
from levels.writers import movingai, picture

MAP = movingai(".G@O/TSW.")


def test_only_ground_is_open_unless_given_a_cost(folder):
    level = folder.load(MAP)
    assert picture(level.grid()) == picture(level.grid(walls=[], wall_property=None)) == "..##/###."
    assert picture(level.grid(costs={"swamp": 3, "water": 5})) == "..##/#35."
    assert picture(level.grid(floor="water")) == "####/##.#"
    assert level.grid().cell_center((1, 0)) == (1.5, 0.5)
    assert picture(folder.load(MAP, y_up=True).grid()) == "###./..##"


@pytest.mark.parametrize(
    "text",
    [
        MAP.replace("\n", "\r\n"),
        MAP.replace("\n", "\r"),
        MAP.replace("\n", " \n\n"),
        MAP.replace(" ", "\t"),
        MAP.replace("height 2\nwidth 4", "width 4\nheight 2"),
        MAP.upper(),
        MAP.lower(),
        MAP.strip(),
        "\ufeff" + MAP,
    ],
)
def test_other_ways_to_save_it(folder, text):
    assert picture(folder.load(text).grid()) == "..##/###."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MAP[:-2], "line 6 has 3 cells, and the header says 4"),
        (MAP[:-5], "1 rows, and the header says 2"),
        (MAP + "....", "3 rows"),
        (MAP.replace("G", "#"), "line 5 has '#'"),
        (MAP.replace("width 4", "width four"), "width must be a number"),
        (MAP.replace("width 4", "width 0"), "at least 1"),
        (MAP.replace("width 4", "width 4000000000"), ""),
        ("", "the file is empty"),
    ],
)
def test_damage(folder, text, message):
    folder.refuses(text, message)
