// From an empty portal to a share link and its end, and then every other page. Prints the first run's id.
import assert from "node:assert/strict";
import { atRecorder, drop, follow, inBrowser, review, says, signIn, textOf } from "./person.mjs";

const [origin, apk, tour, flow] = process.argv.slice(2);
await inBrowser(async (newPage) => {
  const page = await newPage();
  await page.goto(origin);
  await review(page, "sign-in");
  await signIn(page, origin, process.env.RETAKE_TOKEN);
  await review(page, "empty");

  page.expectsRefusal = true;
  await (await page.$(".drop input")).uploadFile(flow);
  await page.waitForSelector(".drop.failed");
  await drop(page, apk);
  page.expectsRefusal = false;
  const build = page.url();

  const { step, drawn, click } = atRecorder(page, tour);
  const record = async (name) => {
    await page.goto(build);
    await page.type("[name=name]", name);
    await page.select("select[name=device]", "small-phone");
    await follow(page, "#record");
    await step("Launch");
    await drawn();
  };
  await record("Sign in");
  await click("Login");
  await click("Username");
  await page.keyboard.type("quillfeather");
  await page.keyboard.press("Enter");
  await step("Next");
  await page.keyboard.type("open-sesame");
  await page.keyboard.press("Enter");
  await step("Done");
  await review(page, "recorder");
  await follow(page, "#stop");

  await page.click(".recorded:last-child summary");
  await page.type(".recorded:last-child [name=text]", "Signed in as quillfeather by editor action");
  await review(page, "recording");
  await follow(page, ".recorded:last-child [value=visible]");
  await says(page, ".recorded:last-child", "Check that");
  await page.type("[name=tags]", "smoke");
  await follow(page, "#save");
  await page.type("[name='secret.password']", "open-sesame");
  await page.click("[name=store_secrets]");
  await follow(page, "#replay");
  await says(page, "#summary", "2 of 2 replays passed");
  const run = page.url().split("#")[0];

  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("t");
  assert.ok(await page.$eval("#step-2 .touch svg", (svg) => svg.checkVisibility({ visibilityProperty: true })));
  await review(page, "viewer");
  await page.select("#speed", "8");
  await page.click("#play");
  await says(page, ".step:not([hidden]) h3", "Check that");
  await follow(page, ".step:not([hidden]) .passed .notes a, .step:not([hidden]) .done .notes a");
  await page.click("#picture");
  await page.waitForSelector(".nodes details[open]");
  await review(page, "inspector");

  await page.goto(`${run}#step-3`);
  await follow(page, ".heading .primary");
  await follow(page, "#make");
  await review(page, "link");
  const link = await textOf(page, "#link");

  const stranger = await newPage();
  await stranger.browserContext().overridePermissions(origin, ["clipboard-read", "clipboard-sanitized-write"]);
  await stranger.goto(link);
  await says(stranger, ".step:not([hidden]) h3", "Step 3 of");
  await stranger.click("[data-copy-from]");
  await says(stranger, "#announcer", "Copied");
  assert.match(await stranger.evaluate(() => navigator.clipboard.readText()), /2\. `Tap "Login"`/);
  await stranger.click(".steps li:last-child a");
  await review(stranger, "shared");
  assert.ok(!(await textOf(stranger, "body")).includes("newest build"));

  await page.goto(link);
  await follow(page, ".heading form button");
  await says(page, "#summary", "2 of 2 replays passed");
  await page.goto(`${run}/share`);
  await says(page, ".rows", "2 views");
  await review(page, "share");
  await follow(page, ".revoke");
  stranger.expectsRefusal = true;
  assert.equal((await stranger.reload()).status(), 404);
  await review(stranger, "closed");

  await record("Crash");
  await click("Crash");
  await click("Throw");
  await says(page, "#message", "IllegalStateException");
  await review(page, "crashed");
  await follow(page, "#onward");
  await page.waitForSelector("#make");

  await page.goto(build);
  await review(page, "build");
  await follow(page, "#replay");
  await says(page, "#summary", "4 of 6 replays passed");
  assert.equal(await textOf(page, ".grid tbody th"), "Crash");
  await review(page, "grid");

  await page.goto(`${origin}/recordings`);
  await drop(page, flow);
  const forms = {
    "settings/members": [{ email: "tester@example.org" }, "/join/"],
    "settings/tokens": [{ name: "CI" }, "rtk_"],
    "settings/webhooks": [{ url: `${origin}/healthz` }, "whsec_"],
  };
  for (const [path, [fields, value]] of Object.entries(forms)) {
    await page.goto(`${origin}/${path}`);
    for (const [name, text] of Object.entries(fields)) await page.type(`.card [name=${name}]`, text);
    await follow(page, ".card .primary");
    await says(page, "#value", value);
  }
  await review(page, "once");
  for (const path of ["runs", "apps", "recordings", "devices", "settings", "settings/keys", ...Object.keys(forms), "settings/audit"]) {
    await page.goto(`${origin}/${path}`);
    await review(page, path.replace("/", "-"));
  }
  console.log(run.split("/").pop());
});
