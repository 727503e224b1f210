"""Starting from no labels: what a corpus holds, its classes, and labelling one document after another."""
