"""One folder a page, each with a `page.py`. No page imports another."""
