import gzip

import numpy as np

from sayable import Shortener
from sayable.model.tags import BRAND, HEAD, OTHER, PRODUCT
from sayable.text.words import split_words
from sayable.training.bundled.corpus import Corpus
from sayable.training.bundled.phrases import PAIR_COUNTS, REACH, Text, _LabelCounts
from sayable.training.bundled.plan import Adviser, Plan
from sayable.training.bundled.recipe import make_model
from sayable.training.job import choose_device


def test_the_whole_recipe_on_a_small_data_folder(tmp_path, pairs, tiny_transformer):
    def table(rows):
        return "".join("\t".join(row) + "\n" for row in [("header",), *rows])

    labelled = [(title, name, name.split()[-1], "", "") for title, name in pairs]
    (tmp_path / "train.tsv").write_text(table(labelled[:300]))
    (tmp_path / "dev.tsv").write_text(table(labelled[-40:]))
    plain = table((title, "Northway", "shop") for title, _ in pairs[:-40])
    (tmp_path / "unlabelled.tsv.gz").write_bytes(gzip.compress(plain.encode()))
    (tmp_path / "queries.txt").write_text("olive oil\ncoffee\n")
    (tmp_path / "product-types.txt").write_text("Food > Coffee\nPets > Dog Food\n")
    encoder = str(
        tiny_transformer("bert", hidden_size=32, num_hidden_layers=1, num_attention_heads=2)
    )
    plan = Plan(
        device=choose_device(None),
        piece_vectors=encoder,
        advisers=(Adviser(encoder=encoder, share=0.2, weight=0.3),),
        recurrent_teachers=2,
        pair_rows=64,
        part_rows=512,
    )

    model = make_model(Corpus(tmp_path), plan, tmp_path / "work")
    assert model.settings.metrics["held_out"]["f1"] > 0.9
    assert Shortener(model).shorten("Northway Premium Dog Food") == "dog food"
    assert make_model(Corpus(tmp_path), plan, tmp_path / "work") == model  # from its checkpoints


def test_a_words_counts_say_what_the_labels_did_with_it_under_each_head():
    labelled = Text([split_words("Dale's Green Tea"), split_words("Green Steel Chair")])
    tags = np.array([BRAND, PRODUCT, HEAD, OTHER, OTHER, HEAD])
    counts = _LabelCounts(labelled, tags, labelled.title >= 0)
    green, _, _ = counts.of(Text([split_words("Green Chairs Tea")]))
    under_chairs, under_tea = green[-REACH * PAIR_COUNTS :].reshape(REACH, PAIR_COUNTS)[:2] > 0
    # Dropped, kept, or itself the head: at any distance, and then as neighbours.
    assert under_chairs.tolist() == [True, False, False, False, False, False]
    assert under_tea.tolist() == [False, True, False, False, True, False]
