// Times the live recorder on the fixture app `basics`, and the viewer on a short and a long replay. See scripts/bench-portal.
import { atRecorder, follow, inBrowser, signIn } from "./person.mjs";

const [origin, build, tour, shortRun, longRun] = process.argv.slice(2);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const pause = (millis) => new Promise((resume) => setTimeout(resume, millis));

await inBrowser(async (newPage) => {
  const page = await newPage();
  await page.evaluateOnNewDocument(() => {
    const draw = CanvasRenderingContext2D.prototype.drawImage;
    globalThis.drawnAt = [];
    CanvasRenderingContext2D.prototype.drawImage = function (...given) {
      drawnAt.push(performance.now());
      draw.apply(this, given);
    };
    addEventListener("pointerdown", (event) => (globalThis.pressedAt = event.timeStamp), true);
  });
  await signIn(page, origin, process.env.RETAKE_TOKEN);

  const opening = [[], []];
  for (let round = 0; round < 15; round++) {
    for (const [index, run] of [shortRun, longRun].entries()) {
      await page.goto("about:blank");
      await page.goto(`${origin}/runs/${run}`);
      opening[index].push(await page.evaluate(() => performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd));
    }
  }
  const [short, long] = opening.map(median);
  console.log(`Opening 2,000 steps over 20: ${(long / short).toFixed(2)} (${long.toFixed(0)} ms over ${short.toFixed(0)} ms)`);

  await page.goto(`${origin}/builds/${build}`);
  await page.select("select[name=device]", "small-phone");
  await follow(page, "#record");
  const { step, drawn, click, pointAt } = atRecorder(page, tour);
  await step("Launch");
  await drawn();

  const delays = [];
  for (let round = 0; round < 11; round++) {
    await pause(1200);
    await pointAt("List");
    await page.mouse.down();
    await page.mouse.up();
    const delay = await page.waitForFunction(() => drawnAt.at(-1) > pressedAt && drawnAt.find((at) => at > pressedAt) - pressedAt);
    delays.push(await delay.jsonValue());
    await step('Tap "List"');
    await page.click("#back");
    await step("Back");
  }
  console.log(`From a click to the next frame: ${median(delays).toFixed(0)} ms`);

  await click("List");
  await pause(1200);
  const [box, rates] = [await (await page.$("#screen")).boundingBox(), []];
  for (let round = 0; round < 7; round++) {
    await page.mouse.move(box.x + box.width / 2, box.y + box.height * 0.9);
    await page.mouse.down();
    const began = Date.now();
    for (let share = 0; share < 1; share = (Date.now() - began) / 2000) {
      await page.mouse.move(box.x + box.width / 2, box.y + box.height * (0.9 - 0.6 * Math.sin(share * Math.PI)));
    }
    rates.push(await page.evaluate(() => (drawnAt.filter((at) => at > pressedAt).length * 1000) / (performance.now() - pressedAt)));
    await page.mouse.up();
    await pause(1200);
  }
  console.log(`While scrolling: ${median(rates).toFixed(1)} frames a second`);
  await follow(page, "#stop");
});
