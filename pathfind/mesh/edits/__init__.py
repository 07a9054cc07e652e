"""What a game adds to a mesh: links, obstacles and areas."""
