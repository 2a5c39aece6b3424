import json
import sys

import pytest

MILK = "Silk Vanilla Almond Milk, 64 fl oz"


def test_one_line_per_title(command):
    assert command("shorten", MILK, "", "Apples").out == "almond milk\n\napples\n"


def test_options(command):
    run = command("shorten", MILK, "--style", "detailed", "--output-as", "speech")
    assert run.out == "Silk vanilla almond milk, 64 fluid ounces\n"


def test_json(command):
    record = json.loads(command("shorten", MILK, "--json", "--max-words", 1).out)
    assert (record["short_title"], record["product"]) == ("milk", "almond milk")
    assert (record["spans"]["brand"], record["needs_review"]) == ([[0, 4]], False)


def test_explain_shows_roles_but_no_escape_codes(command):
    out = command("shorten", MILK + "\x1b", "--explain").out
    assert out.startswith(
        "[Silk](brand) [Vanilla](variant) [Almond Milk](product), [64 fl oz](size)"
    )
    assert "\x1b" not in out


def test_distinguish(command):
    run = command("shorten", "--distinguish", "Dove Shampoo", "Pantene Shampoo")
    assert run.out == "Dove shampoo\nPantene shampoo\n"


def test_standard_input_as_windows_saves_it(process):
    out, err = process("shorten").communicate("\ufeffApples\r\n\r\nJalapeños".encode())
    assert (out.decode().splitlines(), err) == (["apples", "", "jalapeños"], b"")


def test_each_line_is_answered_before_the_next_comes(process):
    with process("shorten") as running:
        for title in (b"Apples\n", b"Pears\n"):
            running.stdin.write(title)
            running.stdin.flush()
            assert running.stdout.readline() == title.lower()


@pytest.mark.parametrize(
    ("line", "cause"),
    [(b"Cr\xe8me\n", b"is not UTF-8"), (b"x" * 2001, b"has 2,001"), (b"x" * 3_000_000, b"has")],
    ids=["undecodable", "long", "endless"],
)
def test_a_bad_line_is_named(process, line, cause):
    running = process("shorten")
    out, err = running.communicate(b"Apples\n" + line)
    assert (running.returncode, out) == (1, b"apples\n")
    assert err.startswith(b"sayable: line 2 " + cause) and err.count(b"\n") == 1


def test_a_closed_pipe_is_quiet(process):
    running = process("shorten", "Apples")
    running.stdout.close()
    assert (running.stderr.read(), running.wait()) == (b"", 141)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["shorten", "x", "--model", "nowhere"], "nowhere is not a model folder"),
        (["shorten", "x", "--max-words", "0"], "--max-words"),
        (["shorten", "x", "--overrides", "none.csv"], "cannot read none.csv"),
        (["evaluate", "."], "cannot read ."),
        ([], "COMMAND"),
    ],
)
def test_a_mistake_is_one_line(command, arguments, cause):
    run = command(*arguments)
    assert run.code and cause in run.err and run.err.count("\n") == 1 and not run.out


def test_a_missing_extra_names_its_install_command(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "sayable.web.server", raising=False)
    assert 'pip install ".[serve]"' in command("serve").err
