"""The recipe of the bundled model: teachers label plain titles, and a tiny student learns."""
