"""From raw text to words, sizes and counts."""
