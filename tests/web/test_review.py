import sqlite3

import pytest
from playwright.sync_api import expect

from sayable import SayableError, Shortener
from sayable.web.review_store import ReviewStore

STRANGE = "=Zorblat <img src=x onerror=alert(1)> Qwixel Frumb 12 oz"
TITLES = ["Olive Oil", STRANGE, STRANGE.replace("12 oz", "2 lb"), "Olive Oil"]


@pytest.fixture
def catalog(tmp_path):
    (path := tmp_path / "shop.csv").write_text("\n".join(["title", *TITLES]))
    return path


def test_review_by_keyboard_survives_a_kill_and_exports(start_server, page, catalog, command):
    server, client = start_server("review", catalog)
    page.goto(str(client.base_url))
    expect(page.locator("#title")).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page.locator("#alike li")).to_have_count(1)
    assert page.locator("img").count() == 0

    page.keyboard.press("s")
    expect(page.locator("#title")).to_have_text("Olive Oil")
    page.keyboard.press("u")
    expect(page.locator("#title")).to_contain_text("Zorblat")
    for word in page.locator(".word").all():
        if word.get_attribute("aria-pressed") == "true":
            word.click()
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("keep at least one word")
    page.keyboard.press("3")
    expect(page.locator("#preview")).to_have_text("frumb")
    page.keyboard.press("Enter")
    expect(page.locator("#counts")).to_contain_text("2 accepted · 0 skipped · 1 left")

    server.kill()
    _, client = start_server("review", catalog)
    assert client.get("/api/state").json()["current"]["title"] == "Olive Oil"
    pairs = catalog.with_name("pairs.csv")
    assert command("review", catalog, "--export", pairs).code == 0
    assert pairs.read_bytes() == client.get("/api/pairs.csv").content
    assert "\n=" not in pairs.read_text()
    assert Shortener(overrides=pairs).shorten_many(TITLES[:3]) == ["olive oil", "frumb", "frumb"]


def test_no_other_page_can_read_or_write(start_server, catalog):
    _, client = start_server("review", catalog)
    for headers in (
        {"Host": "shop.example"},
        {"Origin": "http://shop.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        decision = {"title": "Olive Oil", "kept": [1]}
        assert client.post("/api/decide", json=decision, headers=headers).status_code == 403
        assert client.get("/api/pairs.csv", headers=headers).status_code == 403
    assert client.get("/api/state").json()["accepted"] == 0


def test_a_store_of_format_version_1_opens(tmp_path):
    sqlite3.connect(path := tmp_path / "old.sqlite").executescript("""
        CREATE TABLE decisions (step INTEGER NOT NULL, title TEXT PRIMARY KEY, short_title TEXT);
        INSERT INTO decisions VALUES (1, 'Olive Oil', 'oil'), (2, 'Figs', NULL);
        PRAGMA application_id = 1398896978; PRAGMA user_version = 1;
    """)
    assert ReviewStore(path).decisions() == {"Olive Oil": "oil", "Figs": None}
    sqlite3.connect(path).execute("PRAGMA user_version = 9")
    with pytest.raises(SayableError, match="format version 9"):
        ReviewStore(path)


def test_another_file_is_not_taken_for_a_store(catalog):
    with pytest.raises(SayableError, match="--store"):
        ReviewStore(catalog)
