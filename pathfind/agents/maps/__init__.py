"""One interface to every kind of map, and the flow fields that many agents share."""
