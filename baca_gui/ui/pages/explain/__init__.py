"""Why a document got its label."""
