"""Draws a chart as a Mermaid state diagram.

States get made-up ids, so users' text appears only in labels. There, all that Mermaid's grammar, Markdown
or HTML could act on is written as a character code, such as `#58;` for a colon.
"""

import re
from collections.abc import Iterator

from ._graph import Node, then_transitions
from .states import Callback, Go, label_of

INDENT = "    "
# Letters and digits are safe, and so is one space, underscore, hyphen or point between two of them.
# The exception is the space in "direction LR", which is a command anywhere on a line.
UNSAFE = re.compile(r"[^\w .-]|(?<![^\W_])[ _.-]|[ _.-](?![^\W_])|(?<=direction) |(?<=www)\.", re.IGNORECASE)


def escape(text: str) -> str:
    return UNSAFE.sub(lambda match: f"#{ord(match[0])};", text)


def draw(root: Node, initial: Node) -> str:
    ids = {node: f"s{number}" for number, node in enumerate(root.walk())}
    lines = [*declare(root, initial, ids)]
    if any(go.target is not None for _, go in arrows(root)):
        lines.append('state "(any state)" as any')
    # An arrow written inside a block would pull both of its ends into that block.
    for node in (root, *root.walk()):
        for label, go in arrows(node):
            if go.target is not None:
                arrow = f"{ids.get(node, 'any')} --> {ids[root.graph.nodes[go.target]]}"
                lines.append(f"{arrow} : {label}" if label else arrow)
    return "stateDiagram-v2\n" + "".join(f"{INDENT}{line}\n" for line in dict.fromkeys(lines) if line)


def declare(parent: Node, initial: Node, ids: dict[Node, str]) -> Iterator[str]:
    for node in parent.children:
        yield f'state "{escape(node.label)}" as {ids[node]}'
        if node.children:
            inner = "".join(f"{INDENT}{line}\n" for line in declare(node, node.children[0], ids))
            yield f"state {ids[node]} {{\n{inner}}}".replace("\n", f"\n{INDENT}")
        if node.final:
            yield f"{ids[node]} --> [*]"
    yield f"[*] --> {ids[initial]}"


def arrows(node: Node) -> Iterator[tuple[str, Go]]:
    """A state's own transitions, with their labels."""
    state = node.state
    for event, route in state.on:
        yield from ((guarded(escape(label_of(event)), go), go) for go in route)
    for go in state.when:
        yield "otherwise" if go.guard is None else f"when {name_of(go.guard)}", go
    if state.duration is None:
        wait = "done" if state.states else ""
    else:
        wait = f"after {name_of(state.duration) if callable(state.duration) else f'{state.duration:g} s'}"
    for part, go in then_transitions(state):
        yield guarded(", ".join(filter(None, (wait, part))), go), go


def guarded(label: str, go: Go) -> str:
    return label if go.guard is None else f"{label} if {name_of(go.guard)}".lstrip()


def name_of(callback: Callback) -> str:
    name = str(getattr(callback, "__name__", "<lambda>"))
    return "(function)" if name == "<lambda>" else escape(name)
