"""The TFP-trees of any class, drawn as in an FP-tree figure."""
