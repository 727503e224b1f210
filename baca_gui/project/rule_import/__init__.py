"""Bringing a rule table back from a spreadsheet."""
