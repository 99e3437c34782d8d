"""Running a program's own code afresh, in surroundings that are the same every time."""
