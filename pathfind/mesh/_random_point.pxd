from pathfind.mesh._layer cimport Layer


cdef object random_point(Layer layer, object rng, object near, object distance)
