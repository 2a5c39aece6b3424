import time

import psutil
import pytest


def test_rows_that_cannot_be_shortened_are_copied_and_counted(fill):
    rows = ["title,short_title", "Apples,", "Figs,mine", ",", "x" * 2001 + ",", "--,", "qzxv,"]
    result = fill("a.csv", "\n".join(rows))
    rows[1], rows[-1] = "Apples,apples", "qzxv,qzxv"
    assert result.data.decode() == "\n".join(rows)
    assert result.err.splitlines()[1:] == [
        "2 filled, 1 kept, 3 skipped, 1 doubtful",
        "  the title is empty: line 4",
        "  the title has 2,001 characters; the limit is 2,000: line 5",
        "  the title has no words: line 6",
    ]


def test_overwrite_never_leaves_a_cell_empty(fill):
    result = fill("a.csv", "title,short_title\nFigs,old\n,old\n--,old", "--overwrite")
    assert result.data == b"title,short_title\nFigs,figs\n,old\n--,old"


def test_details_spare_the_catalogs_own_columns(fill):
    result = fill(
        "a.csv", "title,Brand\nApples 3 lb,=Northway®\n", "--details", "--style", "branded"
    )
    header, row = result.data.decode().splitlines()
    assert (
        header
        == "title,Brand,short_title,short_title_brand,variant,size,count,confidence,needs_review"
    )
    assert row.startswith("Apples 3 lb,=Northway®,Northway apples,Northway,,3 lb,,")
    assert fill("b.csv", result.data, "--details", "--style", "branded").data == result.data


def test_what_we_write_is_no_formula(fill, tmp_path):
    (overrides := tmp_path / "fixed.csv").write_text("title,short_title\nFigs,=1+1\n")
    assert fill("a.csv", "title\nFigs", "--overrides", overrides).data.endswith(b"Figs,'=1+1")


def test_in_place(command, tmp_path):
    (path := tmp_path / "a.csv").write_text("title\nApples\n")
    path.chmod(0o600)
    assert command("catalog", path, "-o", path).code == 0
    assert (path.read_text(), path.stat().st_mode & 0o777) == (
        "title,short_title\nApples,apples\n",
        0o600,
    )


def test_a_late_error_leaves_the_input_whole(command, tmp_path):
    text = "title,a\n" + "Apples,1\n" * 3000 + "Figs,2,3\n"
    (path := tmp_path / "a.csv").write_text(text)
    assert command("catalog", path, "-o", path).code == 1
    assert (path.read_text(), list(tmp_path.iterdir())) == (text, [path])


def test_another_format_is_not_written_under_a_wrong_name(command, tmp_path):
    (path := tmp_path / "a.csv").write_text("title\nApples\n")
    assert "same ending" in command("catalog", path, "-o", tmp_path / "a.xlsx").err


def test_standard_streams(process):
    out, _ = process("catalog", "-", "-o", "-").communicate(b"a;name\n1;Apples\n")
    assert out == b"a;name;short_title\n1;Apples;apples\n"


@pytest.fixture
def large(tmp_path, titles):
    (path := tmp_path / "large.csv").write_text("\n".join(["title", *titles * 80]))
    return path


def test_workers_give_the_librarys_answers(command, large, shortener, titles):
    command("catalog", large, "-o", large, "--threads", 2)
    answers = [line.rpartition(",")[2] for line in large.read_text().splitlines()[1:]]
    assert answers == shortener.shorten_many(titles) * 80


def test_a_full_disk_changes_nothing(process, large):
    resource, before = pytest.importorskip("resource"), large.read_bytes()
    running = process(
        *("catalog", large, "-o", large),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
    )
    _, err = running.communicate()
    assert running.returncode == 1 and b"cannot write" in err and err.count(b"\n") == 1
    assert (large.read_bytes(), list(large.parent.iterdir())) == (before, [large])


def test_a_kill_leaves_no_output_and_no_workers(process, large):
    out = large.with_name("out.csv")
    running = process("catalog", large, "-o", out, "--threads", 2)
    while not any(path.stat().st_size for path in large.parent.glob(".*.partial")):
        assert running.poll() is None
        time.sleep(0.01)
    workers = psutil.Process(running.pid).children()
    running.kill()
    running.communicate(timeout=30)  # the pipes close when the last worker has gone
    assert workers and not out.exists()
