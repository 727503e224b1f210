"""What a user works on: its state and history, with a folder for each thing that can be done to it."""
