"""Named versions of a project: keeping, restoring and comparing them, and signing a change off."""
