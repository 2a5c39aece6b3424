"""Chooses the words to keep, for a batch of titles of one length."""

from collections.abc import Callable, Container, Sequence
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sayable.model.folder import QUERIES, ModelFiles
from sayable.model.kneser_ney import END, START, KneserNey
from sayable.model.lexicon import Lexicon, name_code
from sayable.model.reader import Token
from sayable.model.tags import HEAD, PRODUCT
from sayable.text.words import JOINERS, has_letter_or_digit

type Probabilities = NDArray[np.float32]
type Titles = Sequence[Sequence[Token]]
type Decoder = Callable[[Probabilities, Titles], list[list[int]]]

MAX_PRODUCT_WORDS = 4
PHRASE_DECODER: dict[str, Any] = {"kind": "phrase", "shares": [0.45, 0.65, 0.8], "after_head": 0.7}
_SURE = 0.9


def load_decoder(model: ModelFiles) -> Decoder:
    match model.settings.decoder:
        case {"kind": "phrase", "shares": list(shares), **more}:
            names, after_head = frozenset(Lexicon.of(model).names), more.get("after_head", 0.0)
            return partial(best_phrase, shares=shares, after_head=after_head, names=names)
        case {"kind": "threshold"}:
            return above_half
        case {"kind": "crf", "transitions": list(transitions)}:
            return partial(viterbi, transitions=np.array(transitions))
        case {"kind": "beam", "weight": float(weight), "width": int(width)}:
            language = KneserNey(model.json(QUERIES))
            return partial(beam_search, language=language, weight=weight, width=width)
    raise ValueError(f"unknown decoder {model.settings.decoder}")


def product_chances(probabilities: Probabilities) -> Probabilities:
    return probabilities[..., PRODUCT] + probabilities[..., HEAD]


def best_phrase(
    probabilities: Probabilities,
    titles: Titles,
    *,
    shares: Sequence[float],
    after_head: float,
    names: Container[int],
) -> list[list[int]]:
    """Keep the words that are at least `shares[0]` as likely as the likeliest, as a sayable name.

    Expected F1 is highest at such a cut. But words are judged one by one, so where the result is
    no known name of a product and a stricter cut gives one, that is taken. Most names end at
    their head, so a word after it needs the share `after_head`.
    """
    first, *stricter = shares
    phrases = []
    heads = probabilities[..., HEAD].argmax(1).tolist()
    for tokens, chances, head in zip(
        titles, product_chances(probabilities).tolist(), heads, strict=True
    ):
        kept = _likely_name(tokens, chances, first, head, after_head)
        if len(kept) > 2 and names and _code(tokens, kept) not in names:
            cuts = (_likely_name(tokens, chances, share, head, after_head) for share in stricter)
            kept = next((cut for cut in cuts if len(cut) > 1 and _code(tokens, cut) in names), kept)
        phrases.append(kept)
    return phrases


def _code(tokens: Sequence[Token], places: Sequence[int]) -> int:
    return name_code([tokens[place].key for place in places])


def _likely_name(
    tokens: Sequence[Token], chances: list[float], share: float, head: int, after_head: float
) -> list[int]:
    most = max(chances)
    kept, said, least = [], set(), most * share
    for place, chance in enumerate(chances):
        if chance < least or (place > head and chance < most * after_head):
            continue
        token = tokens[place]
        # A title that repeats its name splits the chance between the copies. The repeats in
        # "bon bon" and "half and half" are the name's own.
        is_copy = token.key in said and chance < _SURE and tokens[place - 1].key not in JOINERS
        if (token.stands_alone or token.key in JOINERS) and not is_copy:
            kept.append(place)
            said.add(token.key)
    if len(kept) > MAX_PRODUCT_WORDS:
        kept = sorted(sorted(kept, key=chances.__getitem__)[-MAX_PRODUCT_WORDS:])
    kept = without_loose_ends(kept, tokens)
    if kept:
        return kept
    words = [place for place, token in enumerate(tokens) if has_letter_or_digit(token.text)]
    return sorted(words, key=lambda place: (tokens[place].stands_alone, chances[place]))[-1:]


def without_loose_ends(places: list[int], tokens: Sequence[Token]) -> list[int]:
    while places and not tokens[places[-1]].stands_alone:
        places = places[:-1]
    while places and not tokens[places[0]].stands_alone:
        places = places[1:]
    return places


def above_half(probabilities: Probabilities, titles: Titles) -> list[list[int]]:
    """The papers' rule, which may keep nothing."""
    return _places(probabilities[..., PRODUCT] > 0.5)


def viterbi(
    probabilities: Probabilities, titles: Titles, *, transitions: NDArray[np.float64]
) -> list[list[int]]:
    """Find a CRF's best path. `transitions[a, b]` scores tag b after a; 2 is the title's edge."""
    scores = _drop_and_keep_scores(probabilities)
    best, sources = scores[:, 0] + transitions[2, :2], []
    for place in range(1, scores.shape[1]):
        paths = best[:, :, None] + transitions[:2, :2]
        sources.append(paths.argmax(axis=1))
        best = paths.max(axis=1) + scores[:, place]
    path = [(best + transitions[:2, 2]).argmax(axis=1)]
    for source in reversed(sources):
        path.append(source[np.arange(len(source)), path[-1]])
    return _places(np.stack(path[::-1], axis=1) == 1)


def beam_search(
    probabilities: Probabilities, titles: Titles, *, language: KneserNey, weight: float, width: int
) -> list[list[int]]:
    """Search over keep and drop, adding how likely the kept words are as a shop search."""

    def search(scores: list[list[float]], tokens: Sequence[Token]) -> list[int]:
        beam: list[tuple[float, tuple[str, str], list[int]]] = [(0.0, (START, START), [])]
        for place, ((drop, keep), token) in enumerate(zip(scores, tokens, strict=True)):
            grown = [(score + drop, last, kept) for score, last, kept in beam]
            for score, last, kept in beam:
                fluency = weight * language.log_probability(last, token.key)
                grown.append((score + keep + fluency, (last[1], token.key), [*kept, place]))
            beam = sorted(grown, reverse=True)[:width]
        ended = [
            (bool(kept), score + weight * language.log_probability(last, END), kept)
            for score, last, kept in beam
        ]
        return max(ended)[2]

    return list(map(search, _drop_and_keep_scores(probabilities).tolist(), titles, strict=True))


def _drop_and_keep_scores(probabilities: Probabilities) -> NDArray[np.float64]:
    return np.log(probabilities[..., :2].astype(np.float64) + 1e-30)


def _places(keep: NDArray[np.bool_]) -> list[list[int]]:
    return [list(compress(range(len(row)), row)) for row in keep.tolist()]
