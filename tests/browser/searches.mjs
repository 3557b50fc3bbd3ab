// Reads a search for crashes and one for races, and goes on from each to its replay.
import assert from "node:assert/strict";
import { follow, inBrowser, review, says, signIn } from "./person.mjs";

const [origin, crashes, races] = process.argv.slice(2);

await inBrowser(async (open) => {
  const page = await open();
  await signIn(page, origin, process.env.RETAKE_TOKEN);
  await follow(page, 'a[href$="/searches"]');
  await review(page, "searches");

  await page.goto(crashes);
  await says(page, ".panel .badge", "Verified");
  assert.ok((await page.$$(".diagram image")).length > 0, "the map has thumbnails");
  await review(page, "crashes");
  await follow(page, ".panel .actions .primary");
  await says(page, "main", "Exception");

  await page.goto(races);
  assert.equal((await page.$$(".orders")).length, 2);
  await review(page, "races");
  await follow(page, ".panel .actions .primary");
  await says(page, "main", "with its events flipped");
});
