"""Characters that move from cell to cell, and the system that owns their reservations and step clock."""
