import { ask, byId, element, percent } from "./shared.js";

let current = null;
let lastAction = Promise.resolve();

/** Actions run in turn, so that quick keystrokes each meet the title that the last one brought. */
function act(action) {
  lastAction = lastAction.then(action).then(
    () => (byId("problem").textContent = ""),
    (error) => (byId("problem").textContent = error.message),
  );
}

const keptPlaces = () => current.words.flatMap((word, place) => (word.kept ? [place] : []));
const send = async (path, body) => show(await ask(path, body));
const decide = (kept) => send("api/decide", { title: current.title, kept });
const actions = {
  accept: () => current && decide(keptPlaces()),
  skip: () => current && decide(null),
  undo: () => send("api/undo", {}),
  unskip: () => send("api/unskip", {}),
};

function toggle(place) {
  const word = current?.words[place];
  if (!word) return;
  word.kept = !word.kept;
  showKept();
}

function showKept() {
  current.words.forEach((word, place) => byId("words").children[place].setAttribute("aria-pressed", word.kept));
  byId("preview").textContent = keptPlaces().map((place) => current.words[place].said).join(" ") || "…";
}

function wordButton(word, place) {
  const button = element("button", word.text, "word");
  if (place < 9) button.dataset.key = place + 1;
  button.onclick = () => act(() => toggle(place));
  return button;
}

function nextRow({ title, product }) {
  const row = element("li", "");
  row.append(element("span", title), element("span", product));
  return row;
}

function show(state) {
  const { accepted, skipped, doubtful, left } = state;
  const count = (number) => number.toLocaleString("en");
  current = state.current;
  byId("file").textContent = state.file;
  byId("counts").textContent = `${count(accepted)} accepted · ${count(skipped)} skipped · ${count(left)} left, ${count(doubtful)} of them doubtful`;
  byId("progress").value = doubtful ? (accepted + skipped) / (accepted + skipped + doubtful) : 1;
  byId("current").hidden = byId("accept").disabled = byId("skip").disabled = !current;
  byId("finished").hidden = Boolean(current);
  byId("undo").disabled = !(accepted + skipped);
  byId("unskip").hidden = !skipped;
  byId("group").hidden = !current?.alike_count;
  byId("coming").hidden = !state.next.length;
  byId("next").replaceChildren(...state.next.map(nextRow));
  if (!current) return;
  byId("title").textContent = current.title;
  byId("confidence").textContent = `The model was ${percent(current.confidence)} sure.`;
  byId("words").replaceChildren(...current.words.map(wordButton));
  byId("alike-count").textContent = `Also decides ${count(current.alike_count)} like it`;
  byId("alike").replaceChildren(...current.alike.map((title) => element("li", title)));
  showKept();
}

function moveFocus(step) {
  const words = [...byId("words").children];
  const place = words.indexOf(document.activeElement);
  words.at(place < 0 ? Math.min(step, 0) : (place + step) % words.length)?.focus();
}

for (const [id, action] of Object.entries(actions)) {
  byId(id).onclick = (event) => {
    event.currentTarget.blur(); // or the next Enter would press it again
    act(action);
  };
}

document.onkeydown = (event) => {
  const key = event.key.toLowerCase();
  const onControl = event.target.matches("a, button:not(.word)");
  if (event.ctrlKey || event.metaKey || event.altKey || (key === "enter" && onControl)) return;
  const action = { enter: actions.accept, s: actions.skip, u: actions.undo }[key];
  if (action) {
    event.preventDefault();
    if (!event.repeat) act(action);
  } else if (/^[1-9]$/.test(key)) act(() => toggle(key - 1));
  else if (key === "arrowleft" || key === "arrowright") moveFocus(key === "arrowleft" ? -1 : 1);
};

act(() => send("api/state"));
