// Buttons that copy: the text of the element named by `data-copy`, or what the address in `data-copy-from` gives.

/** @param {string} text */
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A server without HTTPS gets no clipboard API.
  const field = Object.assign(document.createElement("textarea"), { value: text, className: "unseen" });
  document.body.append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  if (!copied) throw new Error("the browser refused");
}

/** @param {DOMStringMap} source */
async function textOf({ copy, copyFrom }) {
  if (!copyFrom) return document.getElementById(copy ?? "")?.textContent ?? "";
  // A link's secret may be in its fragment, which is not sent.
  const secret = copyFrom.split("#")[1];
  const answer = await fetch(copyFrom, { headers: secret ? { Authorization: `Bearer ${secret}` } : {} });
  if (!answer.ok) throw new Error(answer.statusText);
  return answer.text();
}

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.matches("[data-copy], [data-copy-from]")) return;
  const label = (target.dataset.label ??= target.textContent ?? "");
  const said = await textOf(target.dataset).then(copy).then(() => "Copied", () => "Could not copy");
  for (const element of [target, document.getElementById("announcer")]) element?.replaceChildren(said);
  setTimeout(() => target.replaceChildren(label), 2000);
});
