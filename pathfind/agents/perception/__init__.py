"""What agents know of each other: who is near, who is nearest, and who is in sight."""
