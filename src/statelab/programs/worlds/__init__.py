"""Programs that have a `World`: its rules, re-execution, and the shortcut."""
