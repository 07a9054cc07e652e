"""Format 2: the fields of every class that can be saved, by the class's public name.

Field names are part of the format. Once it is released, a change to one needs a new format and a migration.
What is inside a `Working` field may change with any release.
"""

from . import graphs, grids, levels, machines, meshes, platformers, values, walkers, worlds

SCHEMA = values.SCHEMA | grids.SCHEMA | meshes.SCHEMA | machines.SCHEMA | worlds.SCHEMA | levels.SCHEMA
SCHEMA |= walkers.SCHEMA | graphs.SCHEMA | platformers.SCHEMA
