// A server and a browser for the tests. DEGROOT names the program, and CHROMIUM the browser if it is not on the path.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";

export async function start(...options) {
  const program = process.env.DEGROOT ?? "target/debug/degroot";
  const server = spawn(program, ["serve", "--port", "0", "--json", ...options], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const { url } = JSON.parse((await once(server.stdout, "data")).toString());
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });

  /** Runs `use` on a new page, and fails if the page logs an error or asks another host for anything. */
  async function visit(address, use, settings = {}) {
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...settings });
    const [page, errors] = [await context.newPage(), []];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on(
      "request",
      (request) => /^(blob:|data:)/.test(request.url()) || request.url().startsWith(url) || errors.push(request.url()),
    );
    await page.goto(url + address);
    await ready(page);
    await use(page, errors);
    assert.deepEqual(errors, []);
    assert.ok(await page.locator("#trouble").isHidden());
    await context.close();
  }

  return { visit, stop: () => browser.close().finally(() => server.kill()) };
}

export const square = (page, name) => page.locator(`[data-square="${name}"]`);

export const ready = (page) => page.waitForSelector('#board[aria-busy="false"]');

export async function move(page, uci) {
  await square(page, uci.slice(0, 2)).click();
  await square(page, uci.slice(2, 4)).click();
  await ready(page);
}

export const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

export async function downloaded(page, selector) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}
