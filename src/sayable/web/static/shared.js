export const byId = (id) => document.getElementById(id);

/** Titles only ever enter a page through `textContent`, so their markup stays text. */
export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

export async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body && post).catch(() => {
    throw new Error("sayable does not answer. Is it still running?");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? `the request failed (${response.status})`);
  return answer;
}

export const percent = (share) => `${Math.round(share * 100)}%`;
