// Sends a file as soon as it is chosen or dropped, and shows how far it has come.

/** @param {HTMLFormElement} form */
function send(form) {
  const progress = /** @type {HTMLProgressElement} */ (form.querySelector("progress"));
  const say = (/** @type {string} */ text) => form.querySelector("[role=status]")?.replaceChildren(text);
  const fail = (/** @type {string} */ why) => {
    progress.hidden = true;
    form.classList.add("failed");
    form.reset();
    say(why);
  };
  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  request.responseType = "document";
  request.upload.onprogress = ({ loaded, total }) => Object.assign(progress, { max: total, value: loaded });
  request.upload.onload = () => say("Reading it…");
  request.onerror = () => fail("The upload was cut off. It may be larger than this server takes.");
  request.onload = () => {
    if (request.status < 400) location.assign(request.responseURL);
    else fail(request.responseXML?.getElementById("problem")?.textContent ?? request.statusText);
  };
  request.send(new FormData(form));
  progress.hidden = false;
  form.classList.remove("failed");
  say("Uploading…");
}

for (const form of document.forms) {
  const field = form.querySelector("input");
  if (!form.matches(".drop") || !field) continue;
  field.onchange = () => field.files?.length && send(form);
  // A file dropped anywhere on the page is meant for this, and must not open in the browser.
  document.ondragover = (event) => (event.preventDefault(), form.classList.add("near"));
  document.ondragleave = () => form.classList.remove("near");
  document.ondrop = (event) => {
    event.preventDefault();
    form.classList.remove("near");
    if (event.dataTransfer?.files.length !== 1) return;
    field.files = event.dataTransfer.files;
    send(form);
  };
}
