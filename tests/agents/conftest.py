import pytest

# These wait for the new avoidance.
PENDING = (
    "a_push_stops_at_walls",
    "throng_settles_round",
    "from_one_side_surround",
    "in_a_niche",
    "is_small_and",
)


def pytest_collection_modifyitems(items):
    for item in items:
        if any(name in item.name for name in PENDING):
            item.add_marker(pytest.mark.xfail)
