"""What a model knows of words apart from its weights: their spelling, and which are familiar."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from zlib import crc32

from sayable.model.folder import LEXICON, ModelFiles
from sayable.model.reader import Token
from sayable.text.words import Word

_STRANGE_SHARE = 0.45
_LONGEST_BRAND = 2


def name_code(keys: Iterable[str]) -> int:
    """Hash a name, alike for its singular and its plural."""
    return crc32(" ".join(keys).replace("&", "and").removesuffix("s").encode())


def name_codes(names: Iterable[Sequence[Word]]) -> list[int]:
    return sorted({name_code(word.key for word in name) for name in names if len(name) > 1})


@dataclass(frozen=True)
class Lexicon:
    spellings: list[str] = field(default_factory=list)
    familiar: list[str] = field(default_factory=list)
    """Keys of the words that English product titles are made of. Empty if the model has no list."""
    names: list[int] = field(default_factory=list)
    """The `name_code` of each known name of a product."""

    @classmethod
    def of(cls, model: ModelFiles) -> Lexicon:
        return cls(**model.json(LEXICON)) if LEXICON in model.files else cls()

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self), ensure_ascii=False, indent=0).encode()

    @cached_property
    def usual_spelling(self) -> dict[str, str]:
        return {spelling.lower(): spelling for spelling in self.spellings}

    @cached_property
    def _familiar(self) -> frozenset[str]:
        return frozenset(self.familiar)

    def reads_as_english(
        self, tokens: Sequence[Token], kept: Sequence[int], brand_chances: Sequence[float]
    ) -> bool:
        """A product word must be familiar, and so must most words that are not codes or brands."""
        known = self._familiar
        if not known:
            return True
        for place in kept:
            if tokens[place].key.rpartition("-")[2] in known:
                break
        else:
            return False
        words = [token.key for token in tokens if token.key.isalpha()]
        strange = len(words) - sum(map(known.__contains__, words))
        if strange < _STRANGE_SHARE * len(words):
            return True
        # A model takes any run of strange words for a brand, but brands are short.
        brands = (token.key for token, p in zip(tokens, brand_chances, strict=True) if p > 0.5)
        in_brand = min(sum(key.isalpha() and key not in known for key in brands), _LONGEST_BRAND)
        return strange == in_brand or strange - in_brand < _STRANGE_SHARE * (len(words) - in_brand)
