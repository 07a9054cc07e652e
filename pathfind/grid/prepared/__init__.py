"""The hierarchy that `prepare()` builds on even ground: subgoals, shortcuts between them, and hub labels."""
