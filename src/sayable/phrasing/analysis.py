"""What sayable found in a title."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from sayable.phrasing.style import ROLES_OF_STYLE, Output, Phrasing, Style, add_brand

type Span = tuple[int, int]

REVIEW_BELOW = 0.5


@dataclass(frozen=True, slots=True)
class Analysis:
    """A title's roles. Each is empty where the title has none."""

    product: str
    head: str
    """The one word to say if only one were allowed."""
    brand: str
    variant: str
    size: str
    count: str
    spans: Mapping[str, tuple[Span, ...]] = field(hash=False)
    """For each role above, the (start, end) offsets of its stretches in the original title."""
    confidence: float
    """The chance that `product` is exactly right."""
    needs_review: bool

    def say(
        self,
        *,
        style: Style = "short",
        max_words: int | None = None,
        max_chars: int | None = None,
        output: Output = "text",
    ) -> str:
        """Phrase the title, without running the model again."""
        return phrase(self, Phrasing(style, max_words, max_chars, output))


def phrase(
    analysis: Analysis, phrasing: Phrasing, roles: Iterable[str] = (), other: str = ""
) -> str:
    """Say the style's roles, and any further `roles` and `other` words."""
    said = ("product", "head", *ROLES_OF_STYLE[phrasing.style], *roles)
    return phrasing.say({role: getattr(analysis, role) for role in said} | {"other": other})


def as_record(analysis: Analysis, short_title: str) -> dict[str, object]:
    """Return the JSON form that the command line and the service share."""
    fields = {name: getattr(analysis, name) for name in Analysis.__slots__}
    return {"short_title": short_title, **fields}


def with_brand(analysis: Analysis, brand: str) -> Analysis:
    parts = {"product": analysis.product, "brand": analysis.brand, "variant": analysis.variant}
    add_brand(parts, brand)
    return replace(analysis, brand=parts["brand"], variant=parts["variant"])
