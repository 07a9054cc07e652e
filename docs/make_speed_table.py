"""Copies figures from performance.md into the README's table: `python docs/make_speed_table.py`."""

import re
from pathlib import Path

DOCS = Path(__file__).parent
HEADER = "| work | pathfind | other package | times as fast |\n|---|---|---|---|\n"
ROWS = {  # the README's words, and how the row begins on the performance page
    "a short path in a 120x90 dungeon": "120x90 dungeon, goals under 25 away",
    "a path on a newly loaded 512x512 map (geometric mean of eight maps)": (
        "the eight maps, a new grid's first 100 queries"
    ),
    "a path on 512x512 terrain with costs from 1 to 9": "terrain with costs 1 to 9",
    "a navmesh path at any angle (geometric mean of nine maps), beside a grid path": "mesh, 9 maps: exact",
    "a path on a graph of 10,000 nodes": "planar graph of 10,000 nodes: node_path",
    "a tick of 1,000 agents that avoid each other": "sparse crowd of 1,000",
    "a tick of 5,000 chasers of one hero, beside a loop that ignores walls": (
        "5,000 chasers of one hero on Aftershock, mean tick"
    ),
}


def table() -> str:
    lines = (DOCS / "performance.md").read_text(encoding="utf-8").replace("**", "").splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:]] for line in lines if line.startswith("|")]
    text = HEADER
    for words, work in ROWS.items():
        _, ours, peer, theirs, ratio, *_ = next(row for row in rows if row[0].startswith(work))
        text += f"| {words} | {ours} | {peer.partition(':')[0]}: {theirs} | {ratio} |\n"
    return text


if __name__ == "__main__":
    readme = DOCS.parent / "README.md"
    new = re.sub(re.escape(HEADER) + r"(?:\|.*\n)*", table(), readme.read_text(encoding="utf-8"))
    readme.write_text(new, encoding="utf-8", newline="\n")
