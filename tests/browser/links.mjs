// Opens each kind of link on a server that has a public URL, and prints every request line: links.mjs SHARE TESTER INVITATION
import assert from "node:assert/strict";
import { follow, inBrowser, review, says, signIn, textOf } from "./person.mjs";

const [share, tester, invitation] = process.argv.slice(2);

await inBrowser(async (newPage) => {
  const watched = async () => (await newPage()).on("request", (request) => console.log(request.url().split("#")[0]));
  const fetched = (page, url) => page.evaluate(async (url) => (await fetch(url)).status, url);
  const copyForTicket = async (page) => {
    await page.evaluate(() => (navigator.clipboard.writeText = async (text) => (window.copied = text)));
    await page.click("[data-copy-from]");
    return (await page.waitForFunction(() => window.copied)).jsonValue();
  };

  const stranger = await watched();
  await stranger.goto(share.split("#")[0]);
  await stranger.waitForSelector("#problem", { visible: true });
  await review(stranger, "link-without-secret");
  await stranger.goto(share);
  await stranger.waitForSelector(".step");

  const reader = await watched();
  await reader.goto(share);
  await reader.waitForFunction(() => [...document.images].some((image) => image.naturalWidth > 0));
  assert.ok((await copyForTicket(reader)).includes(share));

  await reader.goto(tester);
  await says(reader, "#value", tester);
  assert.equal(await fetched(reader, await reader.$eval("a.primary", (link) => link.href)), 200);

  await reader.goto(invitation);
  await (await reader.waitForSelector("[name=password]")).type("long enough password");
  await follow(reader, "form .primary");
  assert.equal(new URL(reader.url()).pathname, "/runs");

  const member = await watched();
  await signIn(member, new URL(share).origin, process.env.RETAKE_TOKEN);
  await member.goto(`${await member.$eval("main a[href^='/runs/run_']", (link) => link.href)}/share`);
  await follow(member, "form .primary");
  assert.ok((await copyForTicket(member)).includes(await textOf(member, "#link")));
});
