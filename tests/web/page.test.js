import assert from "node:assert/strict";
import { after, test } from "node:test";
import { downloaded, move, ready, shows, square, start } from "./session.js";

const { visit, stop } = await start();
after(stop);

const MARKUP = "<img src=x onerror=alert(1)>";
const GAME = `[White "${MARKUP}"]\n[Black "Other"]\n[Result "1-0"]\n
1. e4 {${MARKUP}} e5 (1... c5 2. Nf3) 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0`;
const label = (page, name) => square(page, name).getAttribute("aria-label");

test("explore by click, drag and keyboard, with variations and a bookmark", () =>
  visit("", async (page) => {
    await move(page, "e2e4");
    await square(page, "g8").dragTo(square(page, "f6"));
    await ready(page);
    await page.fill("#typed-move", "e5");
    await page.keyboard.press("Enter");
    await shows(page, "#likely li:first-child", "Nd5");
    await page.hover("#likely li:first-child");
    await shows(page, "#point", "Moves the attacked knight to safety");
    await shows(page, "#opening", "Alekhine");
    await shows(page, "#plans", "White: ");
    assert.ok((await page.locator(".lit").count()) > 0);
    await shows(page, "#reasons", "knight");
    await shows(page, "#value", /\d/);
    await page.waitForSelector("#ratings polyline");
    await page.waitForSelector("#similar li");

    await page.reload();
    await ready(page);
    assert.equal(await label(page, "e5"), "e5, white pawn");
    await page.keyboard.press("ArrowLeft");
    await ready(page);
    await square(page, "e2").focus();
    for (const key of ["ArrowLeft", "Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
    await shows(page, "#moves .variation", "d3");
    await page.click("#flip");
    assert.equal(await page.locator(".squares > div").first().getAttribute("data-square"), "h1");
    await ready(page);
    await page.click("#similar li:first-child button");
    await shows(page, "#game-title", " - ");
  }));

test("promotion, a mate's solution, and setting up a position", () =>
  visit("?position=6nb/5Ppk/6pp/8/8/8/8/K7 w - - 0 1", async (page) => {
    await shows(page, "#mate", "1.f8=N#");
    await move(page, "f7f8");
    await page.click('.promotion [aria-label="white knight"]');
    await shows(page, "#reasons-title", "checkmate");
    await page.click("#set-up");
    await page.click("#setup-clear");
    for (const [piece, name] of [
      ["white king", "e6"],
      ["black king", "e8"],
      ["white rook", "a1"],
    ]) {
      await page.click(`#palette [aria-label="${piece}"]`);
      await square(page, name).click();
    }
    await page.selectOption("#setup-turn", "w");
    await page.click("#setup-done");
    await shows(page, "#mate", "1.Ra8#");
  }));

test("bad input is named beside its field and loses nothing, and markup stays text", () =>
  visit("?position=d2d4", async (page, errors) => {
    for (const [text, cause] of [
      ["8/8/8/8/8/8/8/K7 w - -", "king"],
      ["1. e4 e4", "illegal"],
    ]) {
      await page.fill("#pasted", text);
      await page.click("#paste .primary");
      await shows(page, "#paste-error", cause);
      assert.equal(await label(page, "d4"), "d4, white pawn");
    }
    // The browser itself logs each refusal.
    assert.ok(errors.splice(0).every((error) => error.includes("400")));
    await page.fill("#pasted", GAME);
    await page.click("#paste .primary");
    await shows(page, "#moves .comment", MARKUP);
    await shows(page, "#game-title", MARKUP);
    assert.equal(await page.locator("img").count(), 0);
  }));

test("play a game to its end, with a hint and a take-back", () =>
  visit("", async (page) => {
    await page.click("#view-play");
    await page.locator("#play-elo").fill("2400");
    await page.click("#new-game .primary");
    const settled = () =>
      shows(page, 'body:has(#board[aria-busy="false"]) #play-status', /Your move|You (win|lose)|Drawn/);
    await settled();
    await page.click("#hint");
    await page.waitForSelector(".lit");
    await move(page, "e2e4");
    await page.waitForSelector("#moves button:nth-child(2)");
    await settled();
    await page.click("#take-back");
    await shows(page, "#moves", "No move yet");

    // The king walks up the board, which ends a game soon.
    let position;
    page.on("response", async (response) => {
      if (response.url().includes("api/position")) position = await response.json().catch(() => position);
    });
    await settled();
    await move(page, "f2f3");
    for (let plies = 2; ; plies += 2) {
      await page.waitForFunction(
        (count) =>
          document.querySelectorAll("#moves button").length >= count ||
          /You |Drawn/.test(document.querySelector("#play-status").textContent),
        plies,
      );
      await settled();
      if (!(await page.textContent("#play-status")).includes("Your move")) break;
      while (!position.fen.includes(" w ")) await page.waitForTimeout(10);
      const boldness = ({ san, to }) => Number(to[1]) + (san[0] === "K" ? 10 : 0) - (san.includes("=") ? 99 : 0);
      await move(page, position.moves.toSorted((a, b) => boldness(b) - boldness(a))[0].uci);
    }
    assert.match(await downloaded(page, "#download-game"), /\[White "You"\][^]*1\. f3 [^]*(0-1|1-0|1\/2-1\/2)\n$/);
  }));

test("review a pasted game, at phone width", () =>
  visit(
    "",
    async (page) => {
      await page.click("#view-review");
      await page.fill("#review-pgn", GAME);
      await page.click("#review-start");
      await shows(page, "#moves", "Bxd1??");
      await page.click("#moves >> text=Bxd1??");
      await shows(page, "#judged-text", "forces mate in 2");
      assert.match(await downloaded(page, "#download-review"), /Bxd1 \$4/);
      assert.ok(!(await downloaded(page, "#download-report")).includes(MARKUP));
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    },
    { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
  ));
