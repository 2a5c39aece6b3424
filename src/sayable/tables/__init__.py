"""The files that users bring. Each format can add columns, and changes nothing else."""
