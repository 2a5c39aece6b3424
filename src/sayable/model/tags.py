"""What a network says of each word."""

from enum import IntEnum


class Tag(IntEnum):
    """The columns of a network's output. A keep-or-drop network has only the first two."""

    OTHER = 0
    PRODUCT = 1
    HEAD = 2
    """The product word to say if only one were allowed."""
    BRAND = 3
    VARIANT = 4


# Plain integers, for the loops over titles: an enum is slow to use as an index.
OTHER, PRODUCT, HEAD, BRAND, VARIANT = map(int, Tag)
