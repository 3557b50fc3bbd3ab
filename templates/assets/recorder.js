// Drives a device: pointers, the wheel and keys go to it over a WebSocket, and pictures and steps come back.

const RECONNECT_MS = 1000;
const MAX_FED_BYTES = 16 << 20;
/** A wheel that has been still this long has its finger lifted, too slowly to fling. */
const WHEEL_REST_MS = 150;
/** Smaller turns of the wheel are saved up, since a finger that barely moves would tap. */
const LEAST_WHEEL_SHARE = 0.04;
/** Keys of fingers that are not the browser's own pointers. */
const [WHEEL, MIRROR] = [-1, -2];

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ label: string, path: string, is_automatic: boolean }} Next */
/** @typedef {{ width: number, height: number, steps: string[], refusal: string | null, ending: string | null, next: Next | null }} Status */

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const screen = /** @type {HTMLCanvasElement} */ (part("screen"));
const keys = /** @type {HTMLTextAreaElement} */ (part("keys"));

/** @type {Status} */
let status = { width: 0, height: 0, steps: [], refusal: null, ending: null, next: null };
/** @type {WebSocket | undefined} */
let socket;
/** @type {Map<number, Point & { id: number }>} */
const fingers = new Map();

function connect() {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}/socket`);
  let drawn = Promise.resolve();
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") show(JSON.parse(data));
    else drawn = drawn.then(() => draw(data));
  };
  socket.onclose = () => {
    fingers.clear();
    if (status.ending) return;
    setState("Reconnecting", "error");
    setTimeout(connect, RECONNECT_MS);
  };
}

/** @param {object} wish */
function send(wish) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(wish));
}

/**
 * @param {object} input
 * @param {number} at
 */
const give = (input, at = performance.now()) => send({ wish: "input", at: Math.round(at), input });

/** @param {Blob} png */
async function draw(png) {
  const picture = await createImageBitmap(png);
  if (screen.width !== picture.width || screen.height !== picture.height) {
    [screen.width, screen.height] = [picture.width, picture.height];
  }
  screen.getContext("2d")?.drawImage(picture, 0, 0);
  picture.close();
}

/**
 * @param {string} text
 * @param {string} tone
 */
function setState(text, tone) {
  Object.assign(part("state"), { textContent: text, className: `badge ${tone}` });
}

/** @param {Status} next */
function show(next) {
  status = next;
  const list = part("made");
  list.replaceChildren(...next.steps.map((step) => Object.assign(document.createElement("li"), { textContent: step })));
  list.scrollTop = list.scrollHeight;
  const message = next.ending ?? next.refusal ?? "";
  part("message").textContent = message.charAt(0).toUpperCase() + message.slice(1);
  setState(next.ending ? "Ended" : "Recording", next.ending ? "" : "running");
  part("help").hidden = Boolean(next.ending);
  for (const button of document.querySelectorAll("main button")) button.toggleAttribute("disabled", Boolean(next.ending));
  if (!next.next) return;
  Object.assign(part("onward"), { textContent: next.next.label, href: next.next.path, hidden: false });
  if (next.next.is_automatic) location.replace(next.next.path);
}

/** The display in its own pixels. An app can turn it before the status says so. */
function display() {
  const [short, long] = [Math.min(status.width, status.height), Math.max(status.width, status.height)];
  return screen.width > screen.height ? { x: long, y: short } : { x: short, y: long };
}

/** @param {MouseEvent} event */
function pointOf(event) {
  const [box, size] = [screen.getBoundingClientRect(), display()];
  return { x: ((event.clientX - box.left) / box.width) * size.x, y: ((event.clientY - box.top) / box.height) * size.y };
}

/**
 * @param {"down" | "move" | "up"} phase
 * @param {number} key
 * @param {Point} point
 * @param {number} at
 */
function touch(phase, key, point, at) {
  const taken = [...fingers.values()].map((finger) => finger.id);
  const id = fingers.get(key)?.id ?? [...Array(taken.length + 1).keys()].find((free) => !taken.includes(free)) ?? 0;
  fingers.set(key, { id, ...point });
  give({ type: "touch", phase, pointer: id, pointers: [...fingers.values()] }, at);
  if (phase === "up") fingers.delete(key);
}

/**
 * With Shift, a second finger mirrors the pointer about the middle of the display.
 * @param {"down" | "move" | "up"} phase
 * @param {PointerEvent} event
 */
function follow(phase, event) {
  if (phase !== "down" && !fingers.has(event.pointerId)) return;
  const [point, size] = [pointOf(event), display()];
  touch(phase, event.pointerId, point, event.timeStamp);
  if (phase === "down" ? event.shiftKey : fingers.has(MIRROR)) {
    touch(phase, MIRROR, { x: size.x - point.x, y: size.y - point.y }, event.timeStamp);
  }
}

screen.onpointerdown = (event) => {
  if (event.button !== 0) return;
  event.preventDefault();
  keys.focus({ preventScroll: true });
  liftWheel();
  if (part("check").ariaPressed === "true") {
    part("check").ariaPressed = "false";
    return send({ wish: "check", ...pointOf(event) });
  }
  screen.setPointerCapture(event.pointerId);
  follow("down", event);
};
screen.onpointermove = (event) => follow("move", event);
screen.onpointerup = screen.onpointercancel = (event) => follow("up", event);
screen.onmousedown = (event) => event.preventDefault();

let wheelSaved = { x: 0, y: 0 };
/** @type {number | undefined} */
let wheelRest;

function liftWheel() {
  const finger = fingers.get(WHEEL);
  if (finger) touch("up", WHEEL, finger, performance.now());
}

/** @param {WheelEvent} event */
function turnWheel(event) {
  event.preventDefault();
  if (fingers.size > Number(fingers.has(WHEEL))) return;
  const size = display();
  const scale = (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 16) * (size.y / screen.clientHeight);
  wheelSaved = { x: wheelSaved.x + event.deltaX * scale, y: wheelSaved.y + event.deltaY * scale };
  if (!fingers.has(WHEEL)) {
    if (Math.hypot(wheelSaved.x, wheelSaved.y) < LEAST_WHEEL_SHARE * Math.min(size.x, size.y)) return;
    touch("down", WHEEL, pointOf(event), event.timeStamp);
  }
  const from = fingers.get(WHEEL) ?? pointOf(event);
  // The first move only begins the drag, so each is made in two.
  for (const share of [0.5, 1]) {
    touch("move", WHEEL, { x: from.x - wheelSaved.x * share, y: from.y - wheelSaved.y * share }, event.timeStamp + 4 * share);
  }
  wheelSaved = { x: 0, y: 0 };
  clearTimeout(wheelRest);
  wheelRest = setTimeout(liftWheel, WHEEL_REST_MS);
}
screen.addEventListener("wheel", turnWheel, { passive: false });

/** @type {Record<string, object>} */
const KEYS = { Backspace: { type: "erase", count: 1 }, Enter: { type: "editor_action", action: null }, Escape: { type: "back" } };

keys.onkeydown = (event) => {
  const input = event.isComposing ? undefined : KEYS[event.key];
  if (!input) return;
  event.preventDefault();
  give(input);
};

/** Whatever was typed, pasted or composed goes as whole text. */
function type() {
  if (keys.value) give({ type: "type", text: keys.value });
  keys.value = "";
}
keys.oninput = (event) => event instanceof InputEvent && event.isComposing || type();
keys.addEventListener("compositionend", type);

let folded = false;
/** @type {Record<string, () => void>} */
const BUTTONS = {
  back: () => give({ type: "back" }),
  home: () => send({ wish: "change", change: "home" }),
  open: () => send({ wish: "open" }),
  turn: () => send({ wish: "change", change: "rotate", orientation: screen.width > screen.height ? "portrait" : "landscape" }),
  fold: () => send({ wish: "change", change: "fold", folded: (folded = !folded) }),
  check: () => (part("check").ariaPressed = String(part("check").ariaPressed !== "true")),
  stop: () => send({ wish: "stop" }),
};
for (const [id, press] of Object.entries(BUTTONS)) document.getElementById(id)?.addEventListener("click", press);

const feedKind = /** @type {HTMLSelectElement} */ (part("feed-kind"));
const [feedValue, feedFile] = /** @type {[HTMLInputElement, HTMLInputElement]} */ ([part("feed-value"), part("feed-file")]);

/** Shows the fields that the chosen source takes. */
function offerFeed() {
  const { example, accept } = feedKind.selectedOptions[0]?.dataset ?? {};
  Object.assign(feedValue, { value: "", placeholder: example ?? "" });
  Object.assign(feedFile, { value: "", accept: accept ?? "" });
  feedValue.parentElement?.toggleAttribute("hidden", example === undefined);
  feedFile.parentElement?.toggleAttribute("hidden", accept === undefined);
}
feedKind.onchange = offerFeed;

part("feed").onsubmit = (event) => {
  event.preventDefault();
  const [kind, file, reader] = [feedKind.value, feedFile.files?.[0], new FileReader()];
  const isTooLarge = (file?.size ?? 0) > MAX_FED_BYTES;
  part("fed").textContent = isTooLarge ? "A file may have 16 MB at most." : `Sent ${file?.name ?? feedValue.value}`;
  reader.onload = () => send({ wish: "feed", kind, name: file?.name, value: String(reader.result).split(";base64,")[1] ?? "" });
  if (!file) send({ wish: "feed", kind, value: feedValue.value });
  else if (!isTooLarge) reader.readAsDataURL(file);
  offerFeed();
};

offerFeed();
connect();
