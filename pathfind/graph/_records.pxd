from pathfind.graph._node_search cimport Contents


cdef Contents contents_of(list nodes, object arrays)
cdef dict record_of(Contents contents)
cdef Contents contents_from_record(dict record)
cdef object arrays_of(Contents contents)
