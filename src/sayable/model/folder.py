"""A model is a folder of data. `model.json` holds its settings and a checksum of each file."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from sayable.errors import SayableError

FORMAT_VERSION = 1
BUNDLED = Path(__file__).parent / "bundled"

MANIFEST = "model.json"
NETWORK = "network.onnx"
WEIGHTS = "weights.safetensors"
VOCABULARY = "vocabulary.txt"
LEXICON = "lexicon.json"
QUERIES = "queries.json"
TOKENIZER = "tokenizer.json"
MODEL_FILES = (MANIFEST, NETWORK, WEIGHTS, VOCABULARY, LEXICON, QUERIES, TOKENIZER)


@dataclass(frozen=True, kw_only=True)
class Settings:
    recipe: str
    splitter: str = "sayable"
    """The key of `reader.SPLITTERS` that cuts text into words."""
    word_limit: int | None = None
    features: dict[str, Any]
    """The `kind` of features, and their sizes."""
    network: dict[str, Any] = field(default_factory=dict)
    """The sizes that rebuild the network for further training."""
    decoder: dict[str, Any]
    """The `kind` of decoder, and its options."""
    calibration: list[float] = field(default_factory=lambda: [1.0, 0.0])
    metrics: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class ModelFiles:
    """A model folder's contents, in memory."""

    settings: Settings
    files: Mapping[str, bytes]

    @property
    def identity(self) -> str:
        return f"{self.settings.recipe}-{zlib.crc32(self._manifest().encode()):08x}"

    def lines(self, name: str) -> list[str]:
        return self.files[name].decode().split("\n")

    def json(self, name: str) -> Any:
        return json.loads(self.files[name])

    def write(self, folder: Path) -> None:
        for name, data in self.files.items():
            (folder / name).write_bytes(data)
        (folder / MANIFEST).write_text(self._manifest(), encoding="utf-8")

    def _manifest(self) -> str:
        settings = asdict(self.settings)
        checksums = {name: zlib.crc32(data) for name, data in sorted(self.files.items())}
        checksums[MANIFEST] = _checksum_of(settings)
        manifest = {"format_version": FORMAT_VERSION, **settings, "checksums": checksums}
        return json.dumps(manifest, indent=2) + "\n"


def _checksum_of(settings: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(settings, sort_keys=True).encode())


def read_folder(folder: Path) -> ModelFiles:
    if not (folder / MANIFEST).is_file():
        raise SayableError(
            f"{folder} is not a model folder: it has no {MANIFEST}; "
            "name a folder that `sayable train` wrote"
        )
    name = MANIFEST
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if (version := manifest.pop("format_version")) != FORMAT_VERSION:
            raise SayableError(
                f"the model in {folder} has format version {version!r}, and this sayable reads "
                f"version {FORMAT_VERSION}; upgrade sayable"
            )
        checksums = manifest.pop("checksums")
        if checksums.pop(MANIFEST) != _checksum_of(manifest):
            raise ValueError("its checksum is wrong")
        settings, files = Settings(**manifest), {}
        for name, checksum in checksums.items():
            files[name] = (folder / Path(name).name).read_bytes()
            if zlib.crc32(files[name]) != checksum:
                raise ValueError("its checksum is wrong")
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(folder, f"{name}: {error}") from None
    return ModelFiles(settings, files)


def damaged(folder: Path, cause: str) -> SayableError:
    return SayableError(f"the model in {folder} is damaged ({cause}); copy or train it again")
