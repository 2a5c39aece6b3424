import { ask, byId, element, percent } from "./shared.js";

const STYLES = ["short", "branded", "detailed"];
const input = byId("title");

async function analyze(title, options) {
  const [result] = (await ask("v1/analyze", { titles: [title], ...options })).results;
  if (result.error) throw new Error(result.error);
  return result;
}

function coloured(title, spans) {
  const characters = Array.from(title); // offsets count code points, not UTF-16 units
  const stretches = Object.entries(spans)
    .filter(([role]) => role !== "head")
    .flatMap(([role, offsets]) => offsets.map(([start, end]) => ({ role, start, end })))
    .sort((a, b) => a.start - b.start);
  const nodes = [];
  let done = 0;
  for (const { role, start, end } of stretches) {
    nodes.push(characters.slice(done, start).join(""), element("mark", characters.slice(start, end).join(""), role));
    done = end;
  }
  return [...nodes, characters.slice(done).join("")];
}

async function update() {
  const title = input.value;
  const results = await Promise.all(STYLES.map((style) => analyze(title, { style })));
  if (title !== input.value) return; // a later keystroke's answer is on its way
  const { spans, confidence, needs_review, product } = results[0];
  byId("problem").textContent = "";
  byId("result").hidden = !product;
  byId("roles").replaceChildren(...coloured(title, spans));
  byId("confidence").textContent = `${percent(confidence)} sure${needs_review ? ": needs review" : ""}`;
  byId("confidence").classList.toggle("warning", needs_review);
  STYLES.forEach((style, index) => (byId(style).textContent = results[index].short_title));
}

async function speak(style) {
  const { short_title } = await analyze(input.value, { style, output: "speech" });
  const utterance = new SpeechSynthesisUtterance(short_title);
  utterance.lang = "en-US";
  // Some of a browser's voices send their text to its maker.
  utterance.voice = speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith("en")) ?? null;
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

function report(error) {
  byId("problem").textContent = error.message;
  byId("result").hidden = true;
}

input.oninput = () => update().catch(report);
for (const button of document.querySelectorAll(".example")) {
  button.onclick = () => {
    input.value = button.value;
    input.oninput();
  };
}
for (const button of document.querySelectorAll("[data-style]")) {
  button.disabled = !window.speechSynthesis;
  button.onclick = () => speak(button.dataset.style).catch(report);
}
input.oninput();
