"""The systems of the two papers, and their transformer baselines."""
