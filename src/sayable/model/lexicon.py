"""What a model knows of words apart from its weights: their spelling, and which are English."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sayable.model.folder import LEXICON, ModelFiles
from sayable.model.reader import Token

_STRANGE_SHARE = 0.45
_LONGEST_BRAND = 2


@dataclass(frozen=True)
class Lexicon:
    spellings: list[str] = field(default_factory=list)
    familiar: list[str] = field(default_factory=list)
    """Keys of the words that English product titles are made of. Empty if the model has no list."""

    @classmethod
    def of(cls, model: ModelFiles) -> "Lexicon":
        return cls(**model.json(LEXICON)) if LEXICON in model.files else cls()

    def to_bytes(self) -> bytes:
        lists = {"spellings": self.spellings, "familiar": self.familiar}
        return json.dumps(lists, ensure_ascii=False, indent=0).encode()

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
        if known.isdisjoint([tokens[place].key.rpartition("-")[2] for place in kept]):
            return False
        strange = [
            place
            for place, token in enumerate(tokens)
            if token.key not in known and token.key.isalpha()
        ]
        if not strange:
            return True
        # A model takes any run of strange words for a brand, but brands are short.
        in_brand = min(sum(brand_chances[place] > 0.5 for place in strange), _LONGEST_BRAND)
        others = len(strange) - in_brand
        return not others or others < _STRANGE_SHARE * (
            sum(t.key.isalpha() for t in tokens) - in_brand
        )
