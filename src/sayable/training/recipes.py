"""The systems that `sayable train --recipe` knows. Listing them needs no PyTorch."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Recipe:
    splitter: str
    hidden: int
    kept_weight: float = 0.65
    """The weight of kept words in the loss; dropped words get the rest. The papers' is 0.9."""
    characters: bool = False
    depth: int = 3
    both_ways: bool = True
    attention: Literal["multiplicative", "narrow", "multi-head"] | None = None
    decoder: Literal["threshold", "crf", "beam"] = "threshold"
    pretrained: bool = False


_FIRST = Recipe(splitter="first-paper", hidden=168, characters=True, attention="multiplicative")
_SECOND = Recipe(splitter="second-paper", hidden=128)
_SECOND_ATTENDING = replace(_SECOND, attention="multiplicative")

RECIPES = {
    "cb3sa": _FIRST,
    "cb3sa+pt": replace(_FIRST, pretrained=True),
    "cb3sa-charcnn": replace(_FIRST, characters=False),
    "cb3sa-blstm1": replace(_FIRST, depth=2),
    "cb3sa-sa": replace(_FIRST, attention=None),
    "cb3sa-sa+nwsa7": replace(_FIRST, attention="narrow"),
    "cb3sa-sa+mhsa8": replace(_FIRST, attention="multi-head"),
    "3-lstm": replace(_SECOND, both_ways=False),
    "3-bilstm": _SECOND,
    "3-bilstm+sa": _SECOND_ATTENDING,
    "3-bilstm+sa+crf": replace(_SECOND_ATTENDING, decoder="crf"),
    "3-bilstm+sa+kn": replace(_SECOND_ATTENDING, decoder="beam"),
}

TRANSFORMERS = {
    "bert": "google-bert/bert-base-uncased",
    "distilbert": "distilbert/distilbert-base-uncased",
    "roberta": "FacebookAI/roberta-base",
    "gpt1": "openai-community/openai-gpt",
    "xlnet": "xlnet/xlnet-base-cased",
    "electra": "google/electra-small-discriminator",
}

PRETRAINED = "replaced-token-detection"
"""The recipe named in a folder that `sayable pretrain` wrote."""
