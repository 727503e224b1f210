"""Listing, labelling and explaining documents, for the pages that share these parts."""
