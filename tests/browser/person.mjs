// Someone at a real browser. Anything that the browser's console calls an error fails the test.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import axe from "axe-core";
import puppeteer from "puppeteer-core";

/** Gives `use` a way to open a page in a profile of its own. */
export async function inBrowser(use) {
  // Chromium's own sandbox refuses root, which is who runs CI.
  const args = process.getuid() === 0 ? ["--no-sandbox"] : [];
  const browser = await puppeteer.launch({ executablePath: process.env.CHROMIUM, args, protocolTimeout: 600_000 });
  const errors = [];
  try {
    await use(async () => {
      const page = await (await browser.createBrowserContext()).newPage();
      page.on("console", (message) => message.type() === "error" && !page.expectsRefusal && errors.push(message.text()));
      page.on("pageerror", (error) => errors.push(error));
      page.setDefaultTimeout(Number(process.env.RETAKE_BROWSER_PATIENCE ?? 300_000));
      await page.setViewport({ width: 1280, height: 900 });
      return page;
    });
    assert.deepEqual(errors, []);
  } finally {
    await browser.close();
  }
}

export const follow = async (page, selector) => (await Promise.all([page.waitForNavigation(), page.click(selector)]))[0];
export const textOf = (page, selector) => page.$eval(selector, (element) => element.textContent);
export const says = (page, selector, words) =>
  page.waitForFunction((selector, words) => document.querySelector(selector)?.textContent.includes(words), {}, selector, words);

export async function signIn(page, origin, token) {
  await page.goto(origin);
  await page.type("[name=token]", token);
  await follow(page, "form .primary");
}

export async function drop(page, file) {
  await Promise.all([page.waitForNavigation(), (await page.$(".drop input")).uploadFile(file)]);
}

/** At both widths and in both themes: axe finds nothing, and nothing sticks out. RETAKE_SCREENSHOTS names a folder for pictures. */
export async function review(page, name) {
  await page.evaluate(axe.source);
  for (const [scheme, width] of [["dark", 390], ["light", 390], ["dark", 1280], ["light", 1280]]) {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
    await page.setViewport({ width, height: 900 });
    const folder = process.env.RETAKE_SCREENSHOTS;
    if (folder) await page.waitForFunction(() => [...document.images].every((it) => it.complete || !it.checkVisibility()), { timeout: 5000 }).catch(() => {});
    if (folder) await page.screenshot({ path: `${folder}/${name}-${width}-${scheme}.png`, fullPage: true });
    const { violations } = await page.evaluate(() => axe.run());
    assert.deepEqual(violations.map((it) => `${name}: ${it.id}: ${it.nodes[0].html}`), []);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
  }
}

/** Drives the recorder's page. `tour` is the folder of a replay on the same device, whose trees tell where things are. */
export function atRecorder(page, tour) {
  const trees = readdirSync(tour, { recursive: true }).filter((name) => name.endsWith(".json") && !name.startsWith(".")).sort();
  const screens = trees.map((name) => JSON.parse(readFileSync(`${tour}/${name}`)));
  const nodes = screens.flatMap((screen) => screen.windows.flatMap((window) => window.nodes));
  const step = (words) => says(page, "#made li:last-child", words);
  const pointAt = async (label) => {
    const [left, top, right, bottom] = nodes.find((node) => (node.text ?? node.hint) === label).bounds;
    const box = await (await page.$("#screen")).boundingBox();
    await page.mouse.move(box.x + (box.width * (left + right)) / 2 / screens[0].width, box.y + (box.height * (top + bottom)) / 2 / screens[0].height);
  };
  return {
    step,
    pointAt,
    drawn: () => page.waitForFunction(() => document.querySelector("#screen").getContext("2d").getImageData(9, 9, 1, 1).data[3] > 0),
    async click(label, words = `Tap "${label}"`) {
      await pointAt(label);
      await page.mouse.down();
      await page.mouse.up();
      await step(words);
    },
  };
}
