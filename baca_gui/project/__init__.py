"""What a user works on: its state, edits and history, storage and exports."""
