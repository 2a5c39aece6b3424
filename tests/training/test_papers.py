import json
import subprocess
import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import safetensors.torch
import torch

from sayable import Shortener
from sayable.model.features import load_features
from sayable.model.folder import QUERIES, WEIGHTS, read_folder
from sayable.model.tagger import Tagger
from sayable.text.words import split_words
from sayable.training.examples import cells_of
from sayable.training.export import traced
from sayable.training.loop import predict
from sayable.training.papers.corruption import replaced_places, replacements
from sayable.training.papers.crf import Crf
from sayable.training.papers.network import PaperTagger
from sayable.training.papers.skip_gram import REACH, train_skip_gram
from sayable.training.papers.synthetic import synthetic_pairs
from sayable.training.papers.systems import split
from sayable.training.recipes import RECIPES
from sayable.training.transformer import TransformerTagger

SAMPLE = ["Coffee", "Dale's Olive Oil, 12 oz", "Northway Dog Food, 2 lb", "é " * 30 + "Shampoo"]


@pytest.fixture(scope="module")
def queries(tmp_path_factory, pairs):
    lines = [f"{name}\t3" for _, name in pairs[:20]] + ["rare search\t4"]
    (path := tmp_path_factory.mktemp("queries") / "queries.txt").write_text("\n".join(lines))
    return path


@pytest.mark.parametrize("name", RECIPES)
def test_each_recipe_learns_and_exports_faithfully(
    command, name, pairs_file, queries, tmp_path, monkeypatch
):
    for recipe in (name, "cb3sa"):
        monkeypatch.setitem(RECIPES, recipe, replace(RECIPES[recipe], hidden=32))
    epochs = 8 if RECIPES[name].pretrained else 4
    options = ["--recipe", name, "--queries", queries, "--epochs", epochs, "-o", tmp_path]
    assert command("train", pairs_file, *options).code == 0
    report = json.loads(command("evaluate", pairs_file, "--model", tmp_path, "--json").out)
    assert report["f1"] > 0.7  # keeping every word scores 0.45

    model = read_folder(tmp_path)
    weights = safetensors.torch.load(model.files[WEIGHTS])
    network = PaperTagger(RECIPES[name], load_features(model), weights["vectors"])
    network.load_state_dict(weights)
    for title, tagging in zip(SAMPLE, Tagger(model).tag(SAMPLE), strict=True):
        (alone,) = predict(network, cells_of(network.features, [split(title, network.recipe)]))
        np.testing.assert_allclose(tagging.by_tag()[:2], alone.T, atol=1e-4)
    if name.endswith("kn"):
        assert model.json(QUERIES)["coffee"] == 6 and "rare search" not in model.json(QUERIES)


def test_going_on_from_pretraining_unfreezes_from_the_top(command, pairs_file, tmp_path):
    before, after = tmp_path / "before", tmp_path / "after"
    run = command("pretrain", pairs_file, "-o", before, "--epochs", 1, "--dev", pairs_file)
    assert "held-out score" in run.err
    command("train", pairs_file, "--from", before, "-o", after, "--epochs", 1)
    old, new = (safetensors.torch.load_file(folder / WEIGHTS) for folder in (before, after))
    assert {name for name in old if not old[name].equal(new[name])} == {
        "scores.weight",
        "scores.bias",
    }
    settings = read_folder(after).settings
    assert settings.recipe == "cb3sa+pt" and round(settings.metrics["parameters"] / 1e6) == 2
    assert Shortener(after).analyze("x " * 35 + "Coffee").spans["product"][-1:] < ((70, 0),)


@pytest.mark.parametrize("header", ["", "2 3\n"], ids=["glove", "word2vec"])
def test_vectors_from_a_file(command, pairs_file, tmp_path, header):
    (vectors := tmp_path / "vectors.txt").write_text(f"{header}coffee 1 5 3\noil 4 2 6\n")
    options = ["--recipe", "3-lstm", "--epochs", 1, "--vectors", vectors, "-o", tmp_path / "model"]
    command("train", pairs_file, *options)
    table = safetensors.torch.load_file(tmp_path / "model" / WEIGHTS)["vectors"]
    assert table.tolist() == [[0, 0, 0], [-1, 1, -1], [1, -1, 1]]


SMALL = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}


@pytest.mark.parametrize(
    ("family", "sizes"),
    [
        ("bert", {**SMALL, "intermediate_size": 32}),
        ("distilbert", {**SMALL, "hidden_dim": 32}),
        ("roberta", {**SMALL, "intermediate_size": 32}),
        ("openai-gpt", SMALL),
        ("xlnet", {"d_model": 32, "n_layer": 1, "n_head": 2, "d_inner": 32}),
        ("electra", {**SMALL, "intermediate_size": 32}),
    ],
)
def test_transformers(command, tiny_transformer, pairs_file, tmp_path, family, sizes):
    folder = tiny_transformer(family, **sizes)
    assert command("train", pairs_file, "--recipe", folder, "--epochs", 3, "-o", tmp_path).code == 0
    model = read_folder(tmp_path)
    first, *_, last = model.settings.metrics["loss_by_epoch"]
    assert last < first

    # In one batch, the title with fewer pieces is padded. That must change nothing.
    titles = ["Coffee Oil Bags", "Northwayish Tortillas, (Oil)"]
    network = TransformerTagger(str(folder), 5)
    cells = cells_of(network.features, list(map(split_words, titles)))
    model.files["network.onnx"] = traced(network, cells[0][:2])
    for title, tagging in zip(cells, Tagger(model).tag(titles), strict=True):
        np.testing.assert_allclose(tagging.by_tag(), predict(network, [title])[0].T, atol=1e-4)


def test_only_the_recurrent_recipes_need_gensim(pairs_file, tmp_path):
    program = "import sys, sayable.cli; sys.modules['gensim'] = None; sys.exit(sayable.cli.main())"
    train = [sys.executable, "-c", program, "train", pairs_file, "--epochs", "1", "-o"]
    subprocess.run([*train, tmp_path / "adapted"], check=True)
    refused = subprocess.run([*train, tmp_path / "new", "--recipe", "cb3sa"], capture_output=True)
    assert refused.returncode == 1 and b"run: python scripts/install_gensim.py" in refused.stderr


def test_crf_loss_matches_brute_force():
    torch.manual_seed(0)
    crf, scores, tags = Crf(), torch.randn(1, 5, 2), (1, 0, 0, 1, 1)
    torch.nn.init.normal_(crf.transitions)

    def score(path):
        edged = [2, *path, 2]
        return scores[0, range(5), path].sum() + crf.transitions[edged[:-1], edged[1:]].sum()

    every = torch.stack([score(path) for path in product((0, 1), repeat=5)])
    torch.testing.assert_close(
        crf.loss(scores, torch.tensor([tags])), every.logsumexp(0) - score(tags)
    )


@pytest.mark.parametrize("length", range(1, 36))
def test_corruption_covers_each_place_once(length):
    clean, *copies = replaced_places(length, np.random.default_rng(0))
    assert not clean.any() and (np.sum(copies, axis=0) == 1).all()
    assert abs(copies[0].sum() - length / 4) < 1


def test_a_replacement_is_the_papers_argmin(titles):
    words = list(map(split_words, titles))
    model = train_skip_gram(words, seed=0)
    scores = model.wv.vectors @ model.syn1neg.T + 0.75 * np.log(model.wv.expandos["count"])
    log_p = torch.tensor(scores).log_softmax(1).numpy()
    for title, found in zip(words[:20], replacements(words[:20], model), strict=True):
        rows = [model.wv.key_to_index[word.key] for word in title]
        for place, replacement in enumerate(found):
            window = rows[max(0, place - REACH) : place + REACH + 1]
            allowed = set(range(len(log_p))) - set(window)
            assert replacement == min(allowed, key=lambda word: -log_p[window, word].sum())


def test_synthetic_pairs():
    named = ["Dale's Olive Oil, Hot Sauce", "Oil Lamp 3 ft", "Dale's Tuna Steak in Olive Oil"]
    names = ["oil", "Olive Oil", "oil lamp", "hot sauce", "tuna steak"]
    made = synthetic_pairs([*named, "Dale's Motor Oil", "Oil", ""], names)
    assert [(pair.title, pair.short_title) for pair in made] == list(
        zip(named, ["olive oil", "oil lamp", "tuna steak"], strict=True)
    )
