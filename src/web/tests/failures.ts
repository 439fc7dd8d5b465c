/** What can go wrong. Each must end in a message, and in a page that still works. */

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { MODULE } from "../tools/paths.ts";
import {
  answers,
  choose,
  HOME,
  linkTo,
  linkToBytes,
  openExample,
  passTimeLimit,
  pick,
  press,
  sees,
  text,
  visit,
  write,
} from "./support.ts";

const ROOKS = "board 4\nplace 4 rooks";

visit("a panic gives a message and a fresh worker", async (page) => {
  await page.goto(linkTo(ROOKS));
  await answers(page, "24 solutions");
  // The binding panics at a request that it does not know.
  await page.evaluate(`{
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      const request = message.request.replace('"ask":"unique"', '"ask":"nonsense"');
      post.call(this, { ...message, request });
    };
  }`);
  await choose(page, "Unique?");
  await sees(page, '[data-state="failed"] #detail', /a fault of its own.*panicked.*nonsense/s);
  await Promise.all([page.waitForEvent("worker"), choose(page, "Count")]);
  await answers(page, "24 solutions");
});

visit("running out of memory gives a message and a fresh worker", async (page) => {
  // The memory section ends with the most pages, in three bytes. This makes 2 GB into 32 MB.
  const module = await readFile(MODULE);
  const sections = module.subarray(8);
  const most = sections.indexOf(Buffer.from([0x80, 0x80, 0x02, 0x06]));
  assert.ok(most > 0, "the module has no limit on its memory");
  sections.set([0x80, 0x84, 0x00], most);
  await page.route("**/*.wasm", (route) =>
    route.fulfill({ body: module, contentType: "application/wasm" }),
  );
  await page.goto(linkTo("board 2000\nplace any knights\nmaximize row * col"));
  await sees(page, '[data-state="failed"] #detail', "ran out of memory");
  await write(page, ROOKS);
  await answers(page, "24 solutions");
});

visit("a module that does not arrive gives a message, and is fetched again", async (page) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto(HOME);
  await sees(page, "#detail", "could not be loaded");
  await page.unrouteAll();
  await press(page, "Run");
  await answers(page, "6 solutions");
});

visit("markup in a name, a label or a link stays text", async (page) => {
  const markup = "<img/src=x><b>&amp;";
  const isAllText = async () => assert.equal(await page.locator('b, img[src="x"]').count(), 0);
  const problem = `# ${markup}
input clue[2, 2] of labels
piece mark "<" = nothing
board clue
block where clue != "."
place 1 mark
print "${markup} {count}"`;
  await page.goto(linkTo(problem, { name: `${markup}.q`, data: `. <b>\n& ${markup}` }));
  await answers(page, "1 solution");
  await sees(page, "#tabs", markup);
  await sees(page, "#board text", /^<$/);
  await isAllText();
  await choose(page, "Output");
  await sees(page, "#text", `${markup} 1`);
  await write(page, `use "${markup}"\nboard 2\nplace 1 king`);
  await sees(page, "#diagnostics", markup);
  await isAllText();
  await openExample(page, "Dominoes");
  await sees(page, "#notice", markup);
  await press(page, "Examples");
  await sees(page, ".draft", markup);
  await isAllText();
  await page.goto(linkTo("<b> <i>\n<b> <i>", { name: "tags.dlx" }));
  await sees(page, "#text", "<b> <i>");
  await isAllText();
});

visit("a link that is damaged or too large gets a message, and changes nothing", async (page) => {
  await page.goto(HOME);
  await write(page, ROOKS);
  const good = linkTo("board 8\nplace 8 queens");
  const changed = good.slice(0, -30) + (good.at(-30) === "A" ? "B" : "A") + good.slice(-29);
  const links = {
    damaged: [
      good.slice(0, -6),
      changed,
      `${HOME}#problem=%3Cb%3E`,
      linkToBytes("null"),
      linkToBytes('{"name":"a.q","text":7}'),
      linkTo(ROOKS, { case: -1 }),
    ],
    "more than": [linkTo(" ".repeat(20e6)), linkTo(randomBytes(60_000).toString("hex"))],
  };
  for (const [message, group] of Object.entries(links)) {
    for (const link of group) {
      await page.goto(link);
      await sees(page, "#notice", message);
      await press(page, "Dismiss");
      assert.equal(await text(page), ROOKS);
    }
  }
  await pick(page, ["noise.txt", randomBytes(60_000).toString("hex")]);
  await sees(page, "#tabs", "Data");
  await sees(page, "#detail", "no input statement");
  await press(page, "Share");
  await sees(page, "#notice", "too large for a link");
});

visit("a link cannot hang the page", async (page) => {
  await page.goto(linkTo("board 30\nplace 30 queens"));
  await page.locator('[data-state="running"]').waitFor();
  await passTimeLimit(page);
  await sees(page, '[data-state="partial"] #detail', "Partial: stopped after 10 seconds");

  await page.goto(linkTo("board 600\nplace 1 king", { question: "board" }));
  await sees(page, "#text", "too large to draw");
  await page.goto(linkTo("board 9\nplace any kings\nfind all", { question: "output" }));
  await sees(page, "#detail", "Partial: the output is too long");
  const lets = Array.from({ length: 3000 }, (_, index) => `let v${index} = 1\n`).join("");
  await page.goto(linkTo(`${lets}${ROOKS}\n# ${"x".repeat(500_000)}`));
  await answers(page, "24 solutions");
});

visit("a file that is not text, or is too large, is refused", async (page) => {
  await page.goto(HOME);
  await pick(page, ["board.xlsx", "PK\x03\x04"]);
  await sees(page, "#notice", "not plain text");
  await pick(page, ["huge.txt", Buffer.alloc(5 << 20, "1")]);
  await sees(page, "#notice", "larger than");
  await answers(page, "6 solutions");
});

visit("work that the browser will not store is not dropped in silence", async (page) => {
  await page.addInitScript("Storage.prototype.setItem = () => { throw new Error('full'); }");
  await page.goto(HOME);
  await write(page, ROOKS);
  await sees(page, "#notice", "cannot store your work");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await Promise.all([asked, openExample(page, "Dominoes")]);
  assert.equal(await text(page), ROOKS);
});
