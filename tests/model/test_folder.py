import json
import re
import shutil

import pytest

from sayable import SayableError, Shortener
from sayable.model.folder import BUNDLED, MANIFEST, read_folder


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED, tmp_path / "my-model")


@pytest.mark.parametrize("name", [MANIFEST, *read_folder(BUNDLED).files])
@pytest.mark.parametrize("harm", ["cut", "delete"])
def test_a_damaged_file_is_refused_by_name(folder, name, harm):
    path = folder / name
    path.unlink() if harm == "delete" else path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(SayableError, match=f"my-model.*{re.escape(name)}"):
        Shortener(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 99}, "format version 99"),
        ({"decoder": {"kind": "other"}}, "damaged"),
        ({"calibration": "x"}, "damaged"),
        ({"checksums": {}}, "damaged"),
        ({"word_limit": 2}, "damaged"),
    ],
)
def test_changed_settings_are_refused(folder, change, cause):
    manifest = folder / MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(SayableError, match=f"my-model.*{cause}"):
        Shortener(folder)


def test_a_copy_answers_alike(folder, shortener, titles):
    assert Shortener(str(folder)).shorten_many(titles) == shortener.shorten_many(titles)


def test_a_folder_of_the_first_release_answers_as_it_did(first_format_model):
    found = Shortener(first_format_model).analyze("Harbor Co Classic Olive Oil, 12 oz")
    assert (found.product, found.brand, found.variant) == ("olive oil", "Harbor Co", "classic")
    assert found.confidence == 0.9987
