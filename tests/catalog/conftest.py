from pathlib import Path

import pytest


@pytest.fixture
def samples():
    return Path(__file__).parents[1] / "samples"


@pytest.fixture
def fill(command, tmp_path):
    """Run `sayable catalog` on some bytes. The result's `data` is None if nothing was written."""

    def run(name, data, *options):
        source, destination = tmp_path / name, tmp_path / f"out-{name}"
        source.write_bytes(data.encode() if isinstance(data, str) else data)
        result = command("catalog", source, "-o", destination, *options)
        result.path = destination
        result.data = destination.read_bytes() if destination.exists() else None
        assert (result.code == 0) == (result.data is not None), result.err
        return result

    return run
