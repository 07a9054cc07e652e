"""What `NavMesh.prepare` builds, and the searches that use it: hub labels, or landmarks."""
