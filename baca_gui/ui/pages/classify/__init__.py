"""The Classify page: new documents in, labels out."""
