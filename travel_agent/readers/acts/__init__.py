"""From an act and its arguments to commands. Each builder gives its readings, best first, or none."""
