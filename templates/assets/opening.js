// Trades the secret in the address's fragment, which no server or proxy is sent, for a cookie, and loads the page again.

async function openLink() {
  const secret = location.hash.match(/^#([0-9a-f]+)/)?.[1];
  const headers = { Authorization: `Bearer ${secret}` };
  const answer = secret && (await fetch(`${location.pathname}/cookie`, { method: "POST", headers }).catch(() => null));
  if (!answer || !answer.ok) return document.getElementById("problem")?.removeAttribute("hidden");
  // Without the secret, a browser that refuses cookies comes here only once more.
  history.replaceState(null, "", location.pathname + location.search);
  location.reload();
}

addEventListener("hashchange", openLink);
openLink();
