"""Learns how words are spelled, and which ones English product titles are made of."""

from sayable.model.lexicon import Lexicon, name_codes
from sayable.phrasing.spelling import learn_spellings
from sayable.text.words import frequent_keys
from sayable.training.bundled.corpus import Corpus

# English titles borrow these often ("eau de toilette"), yet they are the surest sign of Spanish,
# French, German, Italian, Portuguese or Dutch.
_FOREIGN_SMALL_WORDS = """al alla au aux avec com con da das de del della der des di du el em en et
    fur il la las le les los met mit ohne para por pour sans sem senza sin und van voor y""".split()


def learn_lexicon(corpus: Corpus) -> Lexicon:
    """Only the plain titles hold other languages, so a word must be common there to count."""
    labelled = corpus.labelled
    products = [corpus.words(pair.short_title) for pair in labelled.pairs]
    keys = {
        *frequent_keys(corpus.plain, at_least=25),
        *frequent_keys(labelled.words + corpus.queries, at_least=2),
        *frequent_keys(corpus.product_types + products, at_least=1),
    }
    keys |= {key.removesuffix("s") for key in keys if len(key) > 3}
    familiar = sorted(
        key for key in keys.difference(_FOREIGN_SMALL_WORDS) if key.isalpha() and key.isascii()
    )
    return Lexicon(
        spellings=learn_spellings(corpus.plain),
        familiar=familiar,
        names=name_codes(products + corpus.product_types),
    )
