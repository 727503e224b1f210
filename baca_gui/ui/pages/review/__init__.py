"""Finding more documents like the few that are known."""
