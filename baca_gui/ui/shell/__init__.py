"""The main window around the pages, and the application's start and end."""
