"""Fills in a whole catalog's short titles."""
