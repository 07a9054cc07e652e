"""Several maps, joined by links and along their borders."""
