// Pages are whole without this. It shows one step at a time, adds keys and playback, and follows a run that is going.

/** Quicker steps could not be seen. */
const SHORTEST_STEP_MS = 350;
/** How long playback shows a touch before its result. */
const TOUCH_MS = 400;
const REFRESH_MS = 1000;

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 */
const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @param {string} text */
function announce(text) {
  for (const announcer of all("#announcer")) announcer.textContent = text;
}

let current = -1;
/** @type {number | undefined} */
let player;
/** What the reader has chosen, by the id of its control. It outlasts a newer copy of the page. */
const choices = new Map();

/** @param {number} index Of a step on this page. */
function show(index) {
  const steps = all(".step");
  const step = steps[index];
  if (!step) return;
  current = index;
  for (const other of steps) other.hidden = other !== step;
  for (const near of steps.slice(Math.max(0, index - 1), index + 3)) {
    for (const image of near.querySelectorAll("img")) image.loading = "eager";
  }
  for (const link of all(".steps a, .strip a")) {
    const selected = link.getAttribute("href") === `#${step.id}`;
    link.ariaCurrent = selected ? "step" : null;
    if (selected) reveal(link);
  }
  for (const field of all("[name=step]")) field.setAttribute("value", String(Math.max(0, Number(step.id.slice(5)) - 1)));
  for (const button of all("#previous")) button.ariaDisabled = String(index === 0 && !pageLink(-1));
  for (const button of all("#next")) button.ariaDisabled = String(index === steps.length - 1 && !pageLink(1));
}

/**
 * Scrolls its list, but never the page.
 * @param {HTMLElement} link
 */
function reveal(link) {
  const list = link.closest("ol");
  list?.scrollTo({
    top: link.offsetTop - (list.clientHeight - link.offsetHeight) / 2,
    left: link.offsetLeft - (list.clientWidth - link.offsetWidth) / 2,
  });
  if (list?.contains(document.activeElement)) link.focus({ preventScroll: true });
}

/** @param {number} direction */
const pageLink = (direction) => all(`.steps a[rel=${direction < 0 ? "prev" : "next"}]`)[0];

/** @param {number} index */
function go(index) {
  const step = all(".step")[index];
  if (!step) return pageLink(index - current)?.click();
  show(index);
  history.replaceState(null, "", `#${step.id}`);
  announce(step.querySelector("h3")?.textContent ?? "");
}

/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement | null} */ (document.getElementById(id));

/** @param {boolean} [isTouch] The default is what the reader chose. */
function showPhase(isTouch = control("phase-touch")?.checked) {
  all(".stage")[0]?.classList.toggle("touching", Boolean(isTouch));
}

function applyChoices() {
  showPhase();
  for (const part of all("[data-column]")) part.hidden = control(`show-${part.dataset.column}`)?.checked === false;
}

/** Shows the current step's touch, then its result until the next step began in the replay. */
function play() {
  const [step, next] = all(".step").slice(current);
  const stay = Math.max(SHORTEST_STEP_MS, Number(next?.dataset.at) - Number(step?.dataset.at) || 0) / Number(control("speed")?.value);
  const touch = Math.min(TOUCH_MS, stay / 2);
  showPhase(true);
  player = setTimeout(() => {
    showPhase(false);
    player = setTimeout(() => {
      if (next) return go(current + 1), play();
      setPlaying(false);
      const more = pageLink(1);
      if (more) sessionStorage.setItem("playing", ""), more.click();
    }, stay - touch);
  }, touch);
}

/** @param {boolean} playing */
function setPlaying(playing) {
  clearTimeout(player);
  player = undefined;
  for (const button of all("#play")) button.textContent = playing ? "Pause" : "Play";
  if (!playing) return showPhase();
  if (current === all(".step").length - 1 && !pageLink(1)) go(0);
  play();
}

/** @param {number} index */
function choose(index) {
  setPlaying(false);
  go(index);
}

/** @param {string} hash */
const stepNamed = (hash) => all(".step").findIndex((step) => `#${step.id}` === hash);

/** @param {HTMLElement} figure */
function fitToFrame(figure) {
  const image = figure.querySelector("img");
  const fit = () => {
    const shape = image?.naturalHeight ? image.naturalWidth / image.naturalHeight : figure.dataset.shape;
    figure.style.setProperty("--shape", String(shape));
  };
  image?.addEventListener("load", fit);
  fit();
}

function enhance() {
  for (const part of all(".controls, .choices")) part.hidden = false;
  for (const [id, choice] of choices) Object.assign(control(id) ?? {}, choice);
  applyChoices();
  all("figure[data-shape]").forEach(fitToFrame);
  const asked = stepNamed(location.hash);
  show(asked >= 0 ? asked : Math.max(0, stepNamed(`#step-${all("main")[0]?.dataset.start}`)));
}

/**
 * Puts a newer copy of the page in place, keeping what the reader had opened or focused.
 * @param {Document} next
 */
function replacePage(next) {
  const [before, after] = [all("main")[0], all("main", next)[0]];
  if (!before || !after) return;
  const focused = document.activeElement?.id;
  for (const { id } of all("details[open]")) next.getElementById(id)?.setAttribute("open", "");
  before.replaceWith(after);
  document.title = next.title;
  enhance();
  setPlaying(false);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  announce(all("#summary")[0]?.textContent ?? "");
}

async function followRun() {
  const address = new URL(location.href);
  address.searchParams.set("refresh", "true");
  let shown = "";
  while (all("main[data-live]").length > 0) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
    if (document.hidden) continue;
    try {
      const answer = await fetch(address);
      const text = await answer.text();
      if (answer.status >= 500 || answer.status === 429 || text === shown) continue;
      shown = text;
      replacePage(new DOMParser().parseFromString(text, "text/html"));
    } catch {
      // The server may be restarting, so ask again.
    }
  }
}

document.addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target.closest("a, button") : null;
  if (!(target instanceof HTMLElement) || event.ctrlKey || event.metaKey) return;
  const step = stepNamed(target.getAttribute("href") ?? "");
  if (step >= 0) {
    event.preventDefault();
    choose(step);
  } else if (target.id === "previous") choose(current - 1);
  else if (target.id === "next") choose(current + 1);
  else if (target.id === "play") setPlaying(player === undefined);
});

document.addEventListener("change", () => {
  for (const { id } of all(".choices [id]")) choices.set(id, { checked: control(id)?.checked, value: control(id)?.value });
  applyChoices();
});

document.addEventListener("keydown", (event) => {
  const focused = document.activeElement;
  if (current < 0 || event.altKey || event.ctrlKey || event.metaKey || focused?.matches("pre, select, [type=radio]")) return;
  const inList = Boolean(focused?.closest(".steps"));
  if (event.key === "ArrowLeft" || (inList && event.key === "ArrowUp")) choose(current - 1);
  else if (event.key === "ArrowRight" || (inList && event.key === "ArrowDown")) choose(current + 1);
  else if (event.key.toLowerCase() === "p") setPlaying(player === undefined);
  else if (event.key.toLowerCase() === "t") control(control("phase-touch")?.checked ? "phase-result" : "phase-touch")?.click();
  else return;
  event.preventDefault();
});

addEventListener("hashchange", () => show(stepNamed(location.hash)));

enhance();
if (sessionStorage.getItem("playing") !== null) setPlaying(true);
sessionStorage.removeItem("playing");
void followRun();
