"""What changed between a model's documents and a later batch. Start at `report.compare`."""
