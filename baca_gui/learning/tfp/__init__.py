"""The TFP-tree method: reliable negatives, trees, patterns, dictionary and SVM."""
