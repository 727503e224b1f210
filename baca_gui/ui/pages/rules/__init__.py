"""The expert's workbench."""
