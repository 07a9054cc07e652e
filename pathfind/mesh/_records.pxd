from pathfind.mesh._layer_cache cimport LayerCache


cdef dict record_of(LayerCache layers)
cdef LayerCache layers_of(dict record)
