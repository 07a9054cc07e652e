from pathfind.core._hub_labels cimport HubLabels
from pathfind.graph.storage._network cimport Network
from pathfind.graph.storage._query cimport Answer, Query


cdef HubLabels labels_for(Network network)
cdef int answer_by_labels(HubLabels labels, const Query* query, double* via, Answer* answer) except -1 nogil
