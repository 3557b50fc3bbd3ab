// Uses the recorder at the given address as a person would, on the fixture app `basics`.
import { readdirSync } from "node:fs";
import { atRecorder, inBrowser, review, says } from "./person.mjs";

const [url, tour] = process.argv.slice(2);
await inBrowser(async (newPage) => {
  const page = await newPage();
  await page.goto(url);
  const { step, drawn, click } = atRecorder(page, tour);

  await step("Launch");
  await drawn();
  await click("List");
  await page.mouse.wheel({ deltaY: 300 });
  await step("Scroll down");
  await page.click("#back");
  await step("Back");
  await click("Login");
  await click("Username");
  await page.keyboard.sendCharacter("Zoë 你好!");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Enter");
  await step("Next");

  // Losing the connection loses nothing.
  await page.reload();
  await step("Next");
  await drawn();
  await page.focus("#keys");
  await page.keyboard.type("open-sesame");
  await page.keyboard.press("Enter");
  await step("Done");
  await page.click("#check");
  await click("Wrong password", "Signed in as Zoë 你好");

  await page.click("#sources summary");
  await page.type("#feed-value", "nowhere");
  await page.click("#feed button");
  await says(page, "#message", "LATITUDE,LONGITUDE");
  await page.select("#feed-kind", "camera");
  await (await page.$("#feed-file")).uploadFile(`${tour}/${readdirSync(tour, { recursive: true }).find((name) => name.endsWith(".png"))}`);
  await page.click("#feed button");
  await page.waitForFunction(() => !document.querySelector("#message").textContent);

  await review(page, "local-recorder");
  await page.click("#stop");
  await says(page, "#message", "--secret password");
});
