"""The Rules page: reading and editing the rules."""
