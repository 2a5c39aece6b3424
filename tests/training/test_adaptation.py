import numpy as np
import pytest
import torch

from sayable import Shortener
from sayable.model.features import load_features
from sayable.model.folder import BUNDLED, VOCABULARY, read_folder
from sayable.model.tagger import Tagger
from sayable.text.words import split_words
from sayable.training import loop
from sayable.training.examples import cells_of
from sayable.training.student_files import load_student


@pytest.fixture(scope="module")
def wordier(write_pairs, pairs):
    """A shop that keeps "premium" in its short titles."""
    return write_pairs(
        [(title, f"premium {name}" if "Premium" in title else name) for title, name in pairs[:160]]
        + [("Dale's Soda", "fizzy drink")]
    )


def test_the_bundled_graph_matches_pytorch(titles):
    model = read_folder(BUNDLED)
    student = load_student(model, load_features(model))
    sample = ["Figs", *titles[::40]]
    expected = loop.predict(student, cells_of(student.features, list(map(split_words, sample))))
    for tagging, probabilities in zip(Tagger(model).tag(sample), expected, strict=True):
        np.testing.assert_allclose(tagging.by_tag(), probabilities.T, atol=1e-4)


def test_adapting_learns_a_convention_and_new_words(command, wordier, tmp_path):
    plain = tmp_path / "plain.txt"
    plain.write_text("\n".join(f"Northway Classic ZQ-Glorpins {n} oz" for n in range(1, 30)))
    run = command("train", wordier, "--unlabelled", plain, "-o", tmp_path / "mine")
    assert "before" in run.out and "after" in run.out and "no better" not in run.out
    assert "1 of" in run.err and "fizzy drink" in run.err

    mine = Shortener(tmp_path / "mine")
    analysis = mine.analyze("Hefty Premium Trash Bags, Lavender Scent")
    assert (analysis.product, analysis.brand, analysis.variant) == (
        "premium trash bags",
        "Hefty",
        "lavender",
    )
    assert "zq-glorpins" in mine.model.lines(VOCABULARY)
    assert mine.model.settings.calibration != Shortener().model.settings.calibration


def test_a_folder_of_the_first_release_adapts(command, wordier, first_format_model, tmp_path):
    assert command("train", wordier, "--from", first_format_model, "-o", tmp_path).code == 0
    assert Shortener(tmp_path).shorten("Northway Classic Dog Food") == "dog food"


def test_no_gain_is_said_plainly_and_nothing_is_replaced_unasked(command, write_pairs, tmp_path):
    easy = write_pairs([(f"Apples {n} lb", "apples") for n in range(1, 9)])
    assert "no better" in command("train", easy, "-o", tmp_path).out
    assert "--overwrite" in command("train", easy, "-o", tmp_path).err
    (notes := tmp_path / "notes.txt").write_text("mine")
    assert command("train", easy, "--from", tmp_path, "-o", tmp_path, "--overwrite").code == 0
    assert notes.read_text() == "mine"
    assert "not a model folder" in command("train", easy, "-o", easy.parent, "--overwrite").err


def test_a_stopped_run_goes_on_to_the_same_model(command, wordier, tmp_path, monkeypatch):
    command("train", wordier, "-o", tmp_path / "whole", "--epochs", 2)

    step, steps = loop._step, iter(range(4))
    with monkeypatch.context() as stopping:
        stopping.setattr(loop, "_CHECKPOINT_SECONDS", 0)
        stopping.setattr(loop, "_step", lambda *given: (next(steps), step(*given)))
        with pytest.raises(StopIteration):
            command("train", wordier, "-o", tmp_path / "resumed", "--epochs", 2)
    assert not (tmp_path / "resumed").exists()

    assert "from step 4" in command("train", wordier, "-o", tmp_path / "resumed", "--epochs", 2).err
    assert read_folder(tmp_path / "resumed") == read_folder(tmp_path / "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "whole"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--device", "abacus"], "--device cpu"),
        (["--recipe", "3-bilstm+sa+kn"], "--queries"),
        (["--recipe", "./no/such/recipe"], "sayable train --help"),
        (["--synthetic"], "--recipe"),
    ],
)
def test_mistakes(command, wordier, tmp_path, options, cause):
    run = command("train", wordier, "-o", tmp_path, *options)
    assert run.code == 1 and cause in run.err


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")
@pytest.mark.parametrize("recipe", [[], ["--recipe", "3-bilstm+sa+crf"]])
def test_training_on_cuda(command, pairs_file, tmp_path, recipe):
    command("train", pairs_file, "-o", tmp_path, "--device", "cuda", *recipe)
    assert Shortener(tmp_path).shorten("Northway Classic Olive Oil") == "olive oil"
