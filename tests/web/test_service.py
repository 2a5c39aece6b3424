import json
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

MILK = "Silk Vanilla Almond Milk, 64 fl oz"


@pytest.fixture(scope="module")
def client(start_server):
    return start_server("serve")[1]


def results(client, titles, path="/v1/shorten", **options):
    return client.post(path, json={"titles": titles, **options}).json()["results"]


def test_a_bad_title_gets_its_own_error(client):
    assert results(client, [MILK, None, "x" * 2001, ""], style="branded") == [
        {"short_title": "Silk almond milk"},
        {"error": "the title must be a string, not NoneType"},
        {"error": "the title has 2,001 characters; the limit is 2,000"},
        {"short_title": ""},
    ]


def test_analyze_matches_the_command_line(client, command):
    assert results(client, [MILK], "/v1/analyze") == [
        json.loads(command("shorten", "--json", MILK).out)
    ]


def test_distinguish(client):
    found = results(client, ["Dove Shampoo", "Pantene Shampoo"], distinguish=True)
    assert [result["short_title"] for result in found] == ["Dove shampoo", "Pantene shampoo"]


def test_small_requests_are_answered_during_a_large_one(client, shortener, titles):
    batch, answered = (titles * 16)[:10_000], 0
    with ThreadPoolExecutor(1) as pool:
        large = pool.submit(results, client, batch, style="detailed")
        while not large.done():
            answered += results(client, ["Apples"]) == [{"short_title": "apples"}]
    assert answered > 20
    right = shortener.shorten_many(batch, style="detailed")
    assert [result["short_title"] for result in large.result()] == right


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 400, "not JSON"),
        (b"\xff", 400, "not JSON"),
        ("[" * 100_000, 400, "not JSON"),
        ("[]", 422, "the body"),
        ('{"titles": "milk"}', 422, "titles"),
        ('{"titles": [], "max_words": 0}', 422, "max_words"),
        ('{"titles": [], "stile": "short"}', 422, "stile"),
        ('{"titles": [], "\\ud800": 1}', 422, ""),
        (json.dumps({"titles": ["a"] * 10_001}), 413, "10000"),
        (" " * 32_000_001, 413, "32,000,000 bytes"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals_name_their_cause(client, body, status, cause):
    response = client.post("/v1/shorten", content=body)
    assert response.status_code == status and cause in response.json()["error"]


values = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    st.lists,
    max_leaves=4,
)


@given(st.fixed_dictionaries({"titles": values}, optional={"style": values, "max_chars": values}))
def test_no_body_gives_a_server_error(client, body):
    assert client.post("/v1/analyze", content=json.dumps(body)).status_code in (200, 422)


def test_health_model_metrics_and_openapi(client, shortener):
    results(client, ["Apples"])
    assert client.get("/healthz").json() == {"status": "ok"}
    assert client.get("/v1/model").json()["id"] == shortener.model.identity
    assert 'sayable_requests_total{path="/v1/shorten",status="200"}' in client.get("/metrics").text
    body = client.get("/openapi.json").json()["paths"]["/v1/shorten"]["post"]["requestBody"]
    assert "distinguish" in body["content"]["application/json"]["schema"]["properties"]


def test_a_port_in_use_is_one_line(client, command):
    run = command("serve", "--port", client.base_url.port)
    assert run.code == 1 and "--port" in run.err


def test_listens_on_loopback_logs_no_title_and_stops_cleanly(start_server):
    server, client = start_server("serve")
    results(client, ["Secret Apples"] * 500)
    addresses = {each.laddr.ip for each in psutil.Process(server.pid).net_connections()}
    server.send_signal(signal.SIGTERM)
    assert (addresses, server.communicate(timeout=30)) == ({"127.0.0.1"}, ("", ""))


def test_try_it_page(client, page):
    page.add_init_script("speechSynthesis.speak = (said) => (document.title = said.text)")
    page.goto(str(client.base_url))
    expect(page.locator("#short")).to_have_text("trash bags")
    page.fill("#title", f"🥛 <img src=x> {MILK}")
    expect(page.locator("#branded")).to_have_text("Silk almond milk")
    expect(page.locator("mark.product")).to_have_text("Almond Milk")
    expect(page.locator("#roles")).to_contain_text("<img src=x>")
    page.click("[data-style=detailed]")
    expect(page).to_have_title("Silk vanilla almond milk, 64 fluid ounces")
    page.fill("#title", "x" * 2001)
    expect(page.locator("#problem")).to_contain_text("the limit is 2,000")
