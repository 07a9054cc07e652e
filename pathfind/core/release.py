"""The package's name and version."""

PACKAGE = "pathfind"
VERSION = "0.2.0"
