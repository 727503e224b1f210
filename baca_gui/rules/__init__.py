"""The one rule type, its syntax, its matcher, the vote count and explanations."""
