"""Finding more documents of one class in an unlabelled pool."""
