/** What a visitor does. */

import assert from "node:assert/strict";
import { readExamples } from "../tools/examples.ts";
import {
  answers,
  cell,
  choose,
  editor,
  HOME,
  linkTo,
  marks,
  openExample,
  PHONE,
  pick,
  press,
  saved,
  sees,
  text,
  visit,
  write,
} from "./support.ts";

const QUEENS = "let n = 8\nboard n x n\nplace n queens\ncount\n";

visit("the first problem is solved and drawn, and each solution can be seen", async (page) => {
  await page.goto(HOME);
  await answers(page, "6 solutions");
  const pictures = new Set<string>();
  for (let index = 1; index <= 6; index++) {
    await sees(page, "#position", `${index} of 6`);
    pictures.add(await page.locator("#board").innerHTML());
    if (index < 6) await press(page, "Next solution");
  }
  assert.equal(pictures.size, 6);
  assert.equal(await page.locator("#next").getAttribute("aria-disabled"), "true");
  await press(page, "Previous solution");
  await sees(page, "#position", "5 of 6");
});

visit(
  "the gallery pictures every example, with its data and the files that it uses",
  async (page) => {
    await page.goto(HOME);
    await press(page, "Examples");
    const examples = readExamples();
    assert.equal(await page.locator(".card").count(), examples.length);
    const pictured = await page
      .locator(".card img")
      .evaluateAll(async (images: HTMLImageElement[]) => {
        for (const image of images) image.loading = "eager";
        return (await Promise.all(images.map((image) => image.decode()))).length;
      });
    assert.equal(pictured, examples.filter(({ path }) => path.endsWith(".q")).length);
    await page.getByRole("searchbox").fill("nikoli's akari");
    assert.equal(await page.locator(".card").count(), 1);
    await page.locator(".card").click();
    await answers(page, "1 solution");
    await openExample(page, "Lances");
    await answers(page, "46,656 solutions");
    await openExample(page, "Weighted queens");
    await answers(page, "Optimum: 506");
    await page.getByLabel("Case").fill("2");
    await answers(page, "Optimum: 47");
    await openExample(page, "Bad squares");
    await choose(page, "Output");
    await sees(page, "#text", "Case 1: 6 Case 2: 0");
  },
);

visit("the editor colours, completes, underlines and explains", async (page) => {
  await page.goto(linkTo("board 5"));
  await write(page, "board 4 # 😀 é\nplace 4 qeens");
  await sees(page, ".cm-lintRange-error", /^qeens$/);
  await sees(page, "#diagnostics", /Line 2.*did you mean queens?/s);
  await write(page, "board 4\nplace 4 ");
  await page.keyboard.type("nightr");
  await sees(page, ".cm-tooltip-autocomplete", "nightrider");
  await page.keyboard.press("Tab");
  await sees(page, ".q-piece", "nightrider");
  await page.keyboard.type("\nconn");
  await sees(page, ".cm-tooltip-autocomplete", "connect");
  await write(page, "board 3 x 4\npiece gun = ride(0, 1, 2)\nplace 1 gun");
  await answers(page, "12 solutions");
  await sees(page, ".q-statement", "place");
  await sees(page, "#diagram", "gun = ride(0, 1, 2)");
  await choose(page, "Board");
  await answers(page, "3 × 4 board");
  await write(page, "board 3\nwall at a1\nplace 1 rook\nfix rook at a1");
  await sees(page, "#diagnostics .warning", "Line 4");
});

visit("a field rewrites its let", async (page) => {
  await page.goto(linkTo("let n = 8  # side\nlet k = n - 0\nboard n\nplace k queens"));
  await answers(page, "92 solutions");
  await press(page, "Decrease n");
  await answers(page, "40 solutions");
  const field = page.getByLabel("k", { exact: true });
  await field.fill("");
  await field.pressSequentially("n - (3 + 3)");
  await answers(page, "49 solutions");
  assert.equal(await text(page), "let n = 7  # side\nlet k = n - (3 + 3)\nboard n\nplace k queens");
});

visit("data and .dlx files can be pasted, picked and dropped", async (page) => {
  await page.goto(HOME);
  await answers(page, "6 solutions");
  await choose(page, "Data");
  await write(page, `4\n${"1 1 1 1\n".repeat(4)}`, "Data");
  await answers(page, "2 solutions");
  await write(page, "4\n1 1 7 1", "Data");
  await sees(page, "#diagnostics", "data, line 2");
  await pick(page, [
    "windows.txt",
    Buffer.from(`\ufeff5\r\n${"1 1 1 1 1\r\n".repeat(5)}`, "utf16le"),
  ]);
  await answers(page, "40 solutions");

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["a b\na b |5\na |1\nb |2\n"], "small.dlx"));
    return transfer;
  });
  await page.locator(".cm-content:visible").dispatchEvent("drop", { dataTransfer });
  await answers(page, "Optimum: 3");
  await sees(page, "#text", "a |1 b |2");

  await pick(
    page,
    ["lib.q", "piece tower = rook"],
    ["main.q", 'use "lib.q"\nboard 3\nplace 3 towers'],
  );
  await answers(page, "6 solutions");
  await write(page, "a b\na\nb\na b");
  await page.getByLabel("Format of the problem").selectOption("dlx");
  await answers(page, "2 solutions");
});

visit("each question is answered", async (page) => {
  await page.goto(linkTo("board 4\nplace 4 queens"));
  await answers(page, "2 solutions");
  await choose(page, "Find");
  await answers(page, "1 solution found");
  await press(page, "Next solution");
  await answers(page, "2 solutions");
  await choose(page, "Unique?");
  await answers(page, "Not unique");
  await marks(page, "different", 8);
  await choose(page, "Sample");
  await answers(page, "10 random samples");
  await page.getByLabel("Seed").fill("42");
  await sees(page, "#detail", "--sample=10 --seed 42");
  await choose(page, "Forced");
  await answers(page, "What is forced");

  await write(page, "board 4\nplace any kings\nmaximize kings");
  await answers(page, "Optimum: 4");
  await choose(page, "Count");
  await answers(page, "79 optimal solutions");
  await write(page, "board 3\nplace any kings\ncount by kings");
  await sees(page, "#extra tr", /^216$/);
  await write(page, "board 4\nplace 4 queens\ncount mod 2");
  await answers(page, "0");
  await sees(page, "#detail", "modulo 2");
  await write(page, "board 8\nplace 8 queens\ncount distinct");
  await answers(page, "12 solutions");
  await write(page, "board 8\nplace 8 queens\nfix queen at a1, b2");
  await answers(page, "No solution");
  await sees(page, "#extra", "fix queen at b2");
  for (const question of ["Find", "Unique?", "Sample", "Heat map", "Forced"]) {
    await choose(page, question);
    await answers(page, "No solution");
  }
});

visit("a click edits the text, and the count and the heat map follow", async (page) => {
  await page.goto(linkTo(QUEENS, { question: "heatmap" }));
  await answers(page, "92 solutions");
  await cell(page, 8, 1).hover({ force: true });
  await sees(page, "#cell", "a1: 4 of 92");
  await cell(page, 8, 1).click({ force: true });
  await answers(page, "88 solutions");
  await sees(page, "#cell", "a1: 0 of 88");
  assert.equal(await text(page), QUEENS.replace("count", "block at a1\ncount"));

  await choose(page, "Fix queen");
  await cell(page, 8, 1).hover({ force: true });
  await marks(page, "attacked", 21);
  await cell(page, 8, 1).click({ force: true });
  await answers(page, "4 solutions");
  await sees(page, "#cell", "a1: 4 of 4");
  assert.equal(await text(page), QUEENS.replace("count", "fix queen at a1\ncount"));
  await press(page, "Undo");
  await answers(page, "88 solutions");
  await page.reload();
  await marks(page, "listed", 1);
  await choose(page, "Fix queen");
  await cell(page, 8, 1).hover({ force: true });
  await marks(page, "attacked", 21);
  await page.goto(linkTo("board 9\nplace 1 king"));
  await answers(page, "81 solutions");
  await marks(page, "attacked", 0);
  await marks(page, "listed", 0);

  await write(
    page,
    "board 3\ncolours 3\nplace 3 rooks of each colour\nignore attacks between colours",
  );
  await answers(page, "12 solutions");
  await choose(page, "Fix 2");
  await cell(page, 1, 1).click({ force: true });
  await answers(page, "4 solutions");
});

visit("a long count shows its progress, and says that it is partial when stopped", async (page) => {
  await page.goto(linkTo(QUEENS.replace("8", "20")));
  await sees(page, '[data-state="running"] #headline', /^At least [\d,]+ solutions$/);
  await page.getByRole("progressbar").waitFor();
  await press(page, "Stop");
  await sees(page, '[data-state="partial"] #headline', /^At least/);
  await sees(page, "#detail", /^Partial/);
  await page.getByLabel("n", { exact: true }).fill("9");
  await answers(page, "352 solutions");
});

visit(
  "a link holds the problem, its data and the question, and files can be saved",
  async (page) => {
    const problem = "input n # größe\nboard n\nplace n queens";
    await page.goto(linkTo(problem, { name: "mine.q", data: "6" }));
    await choose(page, "Unique?");
    await answers(page, "Not unique");
    assert.deepEqual(await saved(page, "Save"), ["mine.q", problem]);
    const [name, svg] = await saved(page, "Save picture");
    assert.equal(name, "mine.svg");
    assert.match(svg, /^<svg.*data-row="6".*<\/svg>\s*$/s);
    await press(page, "Share");
    await press(page, "Copy");
    await sees(page, "#copied", "Copied");
    const link = await page.evaluate(() => navigator.clipboard.readText());

    const other = await page.context().newPage();
    await other.goto(link);
    await answers(other, "Not unique");
    assert.equal(await text(other), problem);
    await choose(other, "Count");
    await answers(other, "4 solutions");
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

visit("no reload, example, link or second tab loses work", async (page) => {
  const mine = "board 5\nplace 5 rooks";
  await page.goto(linkTo(QUEENS));
  await answers(page, "92 solutions");
  await write(page, mine);
  await page.reload();
  await answers(page, "120 solutions");
  await openExample(page, "Dominoes");
  await page.reload();
  await answers(page, "12,988,816 solutions");
  await press(page, "Examples");
  await press(page, "Delete");
  await press(page, "Restore");
  await press(page, /place 5 rooks/);
  await page.goto(linkTo(QUEENS));
  await answers(page, "92 solutions");
  await press(page, "Go back");
  assert.equal(await text(page), mine);

  const other = await page.context().newPage();
  await other.goto(HOME);
  await answers(other, "120 solutions");
  await write(other, "board 4\nplace 4 rooks");
  await answers(other, "24 solutions");
  await write(page, "board 3\nplace 3 rooks");
  await answers(page, "6 solutions");
  await press(page, "Examples");
  const drafts = await page.locator(".draft code").allTextContents();
  assert.deepEqual(drafts, ["board 3 · place 3 rooks", "board 4 · place 4 rooks"]);
});

visit("the keyboard alone is enough", async (page) => {
  const tabTo = async (selector: string) => {
    for (let presses = 0; presses < 40; presses++) {
      await page.keyboard.press("Tab");
      if (await page.locator(`${selector}:focus`).count()) return;
    }
    assert.fail(`Tab does not reach ${selector}`);
  };
  await page.goto(linkTo(QUEENS));
  await answers(page, "92 solutions");
  await tabTo("#board");
  for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await answers(page, "76 solutions");
  assert.match(await text(page), /^block at b7$/m);
  await page.keyboard.press("Space");
  await answers(page, "92 solutions");
  await tabTo("#let-n");
  await page.keyboard.press("ArrowUp");
  await answers(page, "352 solutions");
  await tabTo(".cm-content");
  await tabTo("#questions input");
  await page.keyboard.press("ArrowRight");
  await answers(page, "1 solution found");
  await tabTo("#examples");
  await page.keyboard.press("Enter");
  await page.keyboard.type("A004003");
  await tabTo(".card");
  await page.keyboard.press("Enter");
  await answers(page, "12,988,816 solutions");
});

visit(
  "it fits a phone, takes taps, and follows the theme",
  async (page) => {
    const background = () =>
      page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    await page.goto(HOME);
    await answers(page, "6 solutions");
    assert.equal(
      await page.evaluate(() => document.documentElement.scrollWidth),
      PHONE.viewport.width,
    );
    await cell(page, 1, 2).tap({ force: true });
    await editor(page).scrollIntoViewIfNeeded();
    await sees(page, ".cm-line", "block at b6");
    const dark = await background();
    await press(page, "Switch between light and dark");
    await page.reload();
    const light = await background();
    const brightness = (colour: string) => Number(/\d+/.exec(colour));
    assert.ok(brightness(dark) < 64 && brightness(light) > 192, `${dark} and ${light}`);
  },
  { ...PHONE, colorScheme: "dark" },
);
