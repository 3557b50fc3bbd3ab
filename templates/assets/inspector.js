// Ties each view in the picture to its line in the tree.

const picture = /** @type {Element} */ (document.getElementById("picture"));
const outlines = [...picture.querySelectorAll("rect")];

/**
 * @param {string} mark
 * @param {Element | null | undefined} line
 */
function outline(mark, line) {
  for (const rect of outlines) rect.classList.toggle(mark, `node-${rect.dataset.node}` === line?.id);
}

/**
 * The smallest, since a view that fills the screen may lie on top.
 * @param {MouseEvent} event
 */
function lineAt(event) {
  const size = (/** @type {SVGRectElement} */ rect) => rect.width.baseVal.value * rect.height.baseVal.value;
  const under = document.elementsFromPoint(event.clientX, event.clientY).filter((it) => it instanceof SVGRectElement);
  return document.getElementById(`node-${under.sort((a, b) => size(a) - size(b))[0]?.dataset.node}`);
}

document.addEventListener("mousemove", (event) => {
  const target = event.target instanceof Element ? event.target : null;
  outline("near", picture.contains(target) ? lineAt(event) : target?.closest("details"));
});

document.addEventListener("click", (event) => {
  const line = event.target instanceof SVGElement ? lineAt(event) : null;
  if (!(line instanceof HTMLDetailsElement)) return;
  line.open = true;
  line.querySelector("summary")?.focus({ preventScroll: true });
  line.scrollIntoView({ block: "nearest" });
});

document.addEventListener("toggle", () => outline("picked", document.querySelector("details[open]")), true);
