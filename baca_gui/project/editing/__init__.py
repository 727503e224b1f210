"""Changes to a project's rules, words and labels, and what a change would do."""
