"""Times pathfind beside its peers: `python -m benchmarks [NAME ...] [--quick] [--write]`."""

import argparse
from importlib import import_module

from .report import heading, table_line, write_page

NAMES = {  # and their headings in the manual
    "grid_paths": "Paths on grids",
    "grid_queries": "Sight, fields, edits and frames on grids",
    "mesh": "Navmeshes",
    "mesh_edits": "Navmeshes that change",
    "graphs": "Graphs and atlases",
    "platformers": "Platformers",
    "agents": "Agents",
    "crowds": "Crowds",
    "walkers": "Walkers",
    "perception": "Perception",
    "fsm": "State machines",
    "levels": "Loading levels",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; default all")
    parser.add_argument("--quick", action="store_true", help="fewer maps and repeats")
    parser.add_argument("--write", action="store_true", help="put the results in docs/performance.md")
    arguments = parser.parse_args()
    if not set(arguments.names) <= set(NAMES):
        parser.error(f"choose from {', '.join(NAMES)}")
    if arguments.write and (arguments.names or arguments.quick):
        parser.error("--write needs a whole run")
    results = {name: [] for name in arguments.names or NAMES}
    for name, rows in results.items():
        print(heading(name))
        for row in import_module(f"{__package__}.bench_{name}").run(arguments.quick):
            rows.append(row)
            print(table_line(row), flush=True)
    if arguments.write:
        write_page({NAMES[name]: rows for name, rows in results.items()})


main()
