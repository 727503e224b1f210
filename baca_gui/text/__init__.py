"""Text to words: cleaning, scanning, normalising, stemming and stop lists."""
