"""Pairs of long and short titles: reading them, aligning them and scoring against them."""
