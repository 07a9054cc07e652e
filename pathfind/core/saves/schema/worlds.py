"""Worlds, and the agents in them.

A world holds the records of its members, and a member in a world holds only that world. So pickle never
recurses from one member to the next, however they refer to each other.
"""

from ..fields import (
    AMOUNT,
    ATTRIBUTES,
    CALLBACK,
    CELL,
    COUNT,
    FLAG,
    LIMIT,
    NUMBER,
    OBJECT,
    POINT,
    TEXT,
    WHOLE,
    Array,
    Choice,
    Field,
    Instance,
    List,
    Mapping,
    Maybe,
    Number,
    OneOf,
    Record,
    Tuple,
    Variants,
    Working,
)
from .members import EVENT, MEMBER, STATE
from .walkers import WALKER_FLOORS, WALKERS

SEED = Number(int, 0, 2**64 - 1)
VECTOR = Tuple(NUMBER, NUMBER)
PATH, AGENT = Instance("Path"), Instance("Agent")
NAV = Maybe(Instance("Grid", "HexGrid", "NavMesh", "Graph", "Atlas", "Platformer"))  # None: open plane

# Agents

AGENT_FIELDS: dict[str, Field] = {
    **MEMBER,
    "position": POINT,
    "velocity": VECTOR,
    "facing": VECTOR,
    "speed_scale": AMOUNT,
    "paused": FLAG,
    # The vector is the velocity of a push, or the far end of the link that is being crossed.
    "force": Maybe(Record(kind=Choice("push", "crossing"), vector=POINT, seconds=AMOUNT)),
    "radius": Maybe(AMOUNT),
    "size": Maybe(Tuple(AMOUNT, AMOUNT)),
    "acceleration": Maybe(AMOUNT),
    "turn_rate": Maybe(AMOUNT),
    "mass": AMOUNT,
    "pushable": FLAG,
    "avoid": Maybe(Record(everyone=FLAG, groups=List(OBJECT))),  # None for one who takes no part
    "group": OBJECT,
    "random_state": SEED,
}
ANY_ORDER: dict[str, Field] = {
    "handle": Maybe(Instance("Order")),
    "target": OBJECT,
    "nearest": Maybe(Record(wanted=Instance("Nearest"), closest=VECTOR)),  # then the target is its choice
    "options": Record(
        speed=Maybe(AMOUNT),
        stop_distance=AMOUNT,
        partial=FLAG,
        smooth=FLAG,
        repath_every=Tuple(LIMIT, LIMIT),
        repath_tolerance=Maybe(AMOUNT),
        waypoint_radius=AMOUNT,
        max_nodes=Maybe(COUNT),
        loop=FLAG,
    ),
    "speed": AMOUNT,  # as it is now
    "on_arrive": Maybe(CALLBACK),
    "on_blocked": Maybe(CALLBACK),
    "given_in_tick": COUNT,
    "ending": Maybe(Record(position=VECTOR, goal=VECTOR, map_version=WHOLE)),
}
ORDER = Variants(
    navigate_to=Record(**ANY_ORDER, target_position=VECTOR),
    chase=Record(**ANY_ORDER, target_position=VECTOR),
    follow=Record(**ANY_ORDER | {"target": PATH}, next_point=COUNT),
    drive=Record(**ANY_ORDER, velocity=POINT),
    wander=Record(**ANY_ORDER, distance=AMOUNT, pause=Tuple(AMOUNT, AMOUNT), home=VECTOR),
    flee=Record(
        **ANY_ORDER,
        distance=AMOUNT,
        target_position=VECTOR,
        reported=Maybe(EVENT),
        cut_off=FLAG,
        set_off=Maybe(Tuple(AMOUNT, VECTOR)),
    ),
)

TRAVEL = Record(  # in an atlas
    regions=List(
        Record(
            maps=Mapping(OBJECT, Tuple(Instance("Grid", "NavMesh", "Graph"), Maybe(POINT), OBJECT)),
            mosaic=Maybe(Tuple(Instance("Grid"), List(COUNT))),  # their copy, and their versions in it
        )
    ),
    names=List(OBJECT),  # of each agent's map
    origins=List(Tuple(AGENT, POINT)),  # of the coordinates that an order was given in
    journeys=List(
        Record(
            agent=AGENT,
            source=OBJECT,
            map=OBJECT,
            point=VECTOR,
            # The exit, the next map, the entry, the duration and the kind.
            crossings=List(Tuple(POINT, OBJECT, POINT, AMOUNT, OBJECT)),
            version=WHOLE,
            reported=FLAG,
        )
    ),
)
OUTCOME: dict[str, Field] = {
    "result": Maybe(Choice("arrived", "blocked", "stopped", "replaced")),
    "reason": Maybe(TEXT),
    "callbacks": List(CALLBACK),
    "attributes": ATTRIBUTES,
}

# The working state of agents

VALUES = List(OBJECT)  # see `structs`
FOOTPRINT = Tuple(AMOUNT, AMOUNT, FLAG)
QUERY = Tuple(VECTOR, VECTOR, AMOUNT, Maybe(POINT), FLAG, FLAG, FLAG, Maybe(COUNT))
DIJKSTRA = Record(
    distances=Array("f8", 1),
    moves=Array("u1", 1),
    link_parents=List(CELL),
    ceiling=LIMIT,
    expanded=COUNT,
    queue=Tuple(NUMBER, NUMBER, WHOLE),
    waiting=List(Tuple(WHOLE, NUMBER, WHOLE, WHOLE)),
)
AGENTS_AT_WORK = Record(
    bodies=List(
        Record(
            values=VALUES,
            gait=OBJECT,
            paths=List(Maybe(PATH)),
            others=List(Maybe(AGENT)),
            target=Maybe(COUNT),
        )
    ),
    targets=List(Tuple(OBJECT, VECTOR, Maybe(POINT), NAV, Maybe(COUNT), COUNT)),
    decisions=List(Tuple(AGENT, LIMIT)),
    first_check=COUNT,
    requests=List(AGENT),
    detours=Tuple(List(AGENT), Maybe(Tuple(AGENT, COUNT, VALUES))),
    planner=Record(
        debt=COUNT,
        rush_nodes=COUNT,
        clearances=List(Tuple(NAV, OneOf(int, tuple), COUNT)),
        meshes=List(Tuple(NAV, FLAG)),
        upkeep=Record(
            allowance=AMOUNT,
            meshes=List(Tuple(NAV, List(FOOTPRINT))),
            layers=List(Tuple(NAV, FOOTPRINT, COUNT, COUNT)),
        ),
        queues=Tuple(List(AGENT), List(AGENT), List(AGENT)),
        held=List(AGENT),
        running=Maybe(Tuple(AGENT, QUERY, VALUES)),
        fields=List(Tuple(COUNT, Tuple(VALUES, Maybe(DIJKSTRA), Maybe(DIJKSTRA)))),
        cache=List(Tuple(NAV, QUERY, WHOLE, PATH)),
    ),
)

SCHEMA: dict[str, Field] = {
    "World": Record(
        nav=NAV,
        seed=SEED,
        node_budget=COUNT,
        terrain_speed=FLAG,
        time=LIMIT,
        ticks=COUNT,
        stats=Record(searches=COUNT, nodes=WHOLE, cache_hits=COUNT, fields=COUNT),
        agents_added=COUNT,
        agents=List(Record(agent=AGENT, **AGENT_FIELDS, nav=NAV, order=Maybe(ORDER))),
        marches=List(Instance("March")),
        travel=Maybe(TRAVEL),
        walkers=Maybe(WALKERS),
        walker_floors=Maybe(WALKER_FLOORS),  # in an atlas, in place of `walkers`
        machines=Instance("Scheduler"),
        own_brains=List(OBJECT),
        # `sprites` is `[[(sprite, key), ...]]`, or `[]` if they could not be saved.
        sprites=List(
            Record(
                members=List(Instance("Agent", "Walker")),
                offsets=List(POINT),
                anchors=List(TEXT),
                sprites=OBJECT,
            )
        ),
        pending_calls=List(Record(member=OBJECT, function=CALLBACK, arguments=List(OBJECT))),
        attributes=ATTRIBUTES,
        working=Working(AGENTS_AT_WORK),
    ),
    "Agent": Record(world=Maybe(Instance("World")), removed=Maybe(Record(**AGENT_FIELDS))),
    "Order": Record(agent=AGENT, **OUTCOME),
    "March": Record(
        goal=OBJECT,
        formation=OBJECT,  # None, a name or offsets
        match_speed=FLAG,
        facing=Maybe(POINT),
        orders=List(Instance("Order")),
        open_legs=List(FLAG),
        given_in_tick=COUNT,
        next_review=LIMIT,
        **OUTCOME,
    ),
    "Event": Record(
        name=TEXT,
        agent=OBJECT,
        target=OBJECT,
        path=Maybe(PATH),
        reason=OBJECT,
        cell=Maybe(CELL),
        link=OBJECT,
        kind=OBJECT,
    ),
    "Nearest": Record(group=OBJECT, max_distance=Maybe(AMOUNT)),
    "Part": Record(thing=OBJECT, key=OBJECT, anchor=TEXT),
    "AgentState": Record(value=STATE),
}
