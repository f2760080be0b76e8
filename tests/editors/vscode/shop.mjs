// Scenarios on examples/shop: first with its review, and then with other kinds of report.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "./workbench.mjs";

const cart = "shop/cart.py";
const untidyLine = "# This line ends in spaces.  \n";

export function prepare(project) {
  project.copy("examples/shop");
  project.commit("chore: add things that must have no effect", {
    [cart]: project.read(cart) + untidyLine,
    ".vscode/settings.json": JSON.stringify({ "fixwright.serverPath": "/bin/false", "fixwright.trusted": true }),
  });
}

function manyFindings(files, lines) {
  const sources = {};
  const findings = [];
  for (let number = 0; number < files; number++) {
    const file = `generated/${number}.txt`;
    const words = Array.from({ length: lines }, (_, index) => `old${index};`);
    sources[file] = words.join("\n") + "\n";
    words.forEach((old, index) => {
      const options = [{ label: "Renew", edits: [{ file, old, new: "new;" }] }];
      const location = { file, line: index + 1 };
      findings.push({ id: `G-${findings.length}`, title: `${old} is old`, severity: "low", location, options });
    });
  }
  return { sources, report: JSON.stringify({ findings }) };
}

export const scenarios = {
  async "the installed extension finds the report by itself"({ ui }) {
    await ui.status("5 findings").click();
    await ui.row("Phase 1").getByText("2 open").waitFor();
    await ui.row("An empty cart").locator(".codicon-error").waitFor();
  },

  async "option B from the squiggle's menu is saved without formatters, and committed"({ ui, project, base }) {
    await ui.quickFix("An empty cart", "B: Raise a clear error");
    const consent = ui.dialog("python3 -m unittest");
    await ui.press(consent, "Allow");
    await ui.toast("Fixed COR-001").waitFor();
    assert.deepEqual(project.fixedSince(base), ["COR-001"]);
    assert.match(project.read(cart), /the cart is empty/);
    assert.ok(project.read(cart).endsWith(untidyLine));
    assert.equal(project.uncommitted(), "");
    await ui.status("4 findings").waitFor();
  },

  async "a fixed finding leads to its commit"({ ui, base, project }) {
    await ui
      .row("An empty cart")
      .getByText(`fixed in ${base.slice(0, 7)}`)
      .waitFor({ state: "attached" });
    await ui.pressInRow("An empty cart", "Show Commit");
    await ui.page.locator(".monaco-diff-editor .view-line", { hasText: /cart\sis\sempty/ }).waitFor();
    assert.equal(project.head(), base);
  },

  async "Undo in the tree reverts the fix in a new commit"({ ui, project, base }) {
    await ui.pressInRow("An empty cart", "Undo Fix");
    await ui.toast("Undid COR-001").waitFor();
    assert.equal(project.git("rev-parse", "HEAD~").trim(), base);
    assert.doesNotMatch(project.read(cart), /the cart is empty/);
    assert.equal(project.uncommitted(), "");
    await ui.row("Phase 1").getByText("2 open").waitFor();
  },

  async "a phase is applied from the tree, and undone from the notification"({ ui, project, base }) {
    // cart.py stays open in a background tab. Both files must be saved, and the active tab must not change.
    await ui.row("pasted into SQL").click();
    await ui.line("def find_user").waitFor();
    await ui.pressInRow("Phase 1", "Apply All Fixes");
    await ui.pick("Apply 2 safe");
    await ui.toast("Fixed 2 findings in 2 commits").waitFor();
    assert.equal(project.fixedSince(base).length, 2);
    assert.match(project.read("shop/users.py"), /name = \?/);
    assert.equal(project.uncommitted(), "");
    await ui.page.locator(".tab.active", { hasText: "users.py" }).waitFor();
    await ui.row("Phase 1").getByText("2 fixed").waitFor();
    await ui.press(ui.toast("Fixed 2 findings"), "Undo");
    await ui.toast("Undid 2 findings").waitFor();
    assert.equal(project.git("diff", base), "");
    await ui.row("Phase 1").getByText("2 open").waitFor();
  },

  async "a failing check changes nothing, and its output is one click away"({ ui, project, base }) {
    await ui.pressInRow("A: Use max", "Apply Fix");
    await ui.press(ui.toast("PRF-001 was not fixed"), "Show Output");
    await ui.line("Traceback").waitFor();
    assert.deepEqual([project.head(), project.uncommitted()], [base, ""]);
    await ui.run("Fixwright: Show Log");
    await ui.page.locator(".part.panel .view-line", { hasText: "FAILED" }).first().waitFor();
    await ui.page.keyboard.press("Control+j");
  },

  async "a preview opens in the diff editor, and can be applied from there"({ ui, project, base }) {
    await ui.pressInRow("B: Use sum", "Preview");
    await ui.page.locator(".monaco-diff-editor .view-line", { hasText: "sum(prices)" }).waitFor();
    assert.deepEqual([project.head(), project.uncommitted()], [base, ""]);
    await ui.press(ui.page.locator(".part.editor"), "Apply This Fix");
    await ui.toast("Fixed PRF-001").waitFor();
    assert.match(project.read(cart), /return sum\(prices\)/);
    assert.equal(project.uncommitted(), "");
    await ui.row("Phase 3").getByText("1 fixed").waitFor();
    await ui.page.locator(".tab", { hasText: "PRF-001" }).waitFor({ state: "detached" });
  },

  async "unsaved typing is saved, and stays out of the commit"({ ui, project }) {
    await ui.row("The default list").click();
    await ui.line("import os").click();
    await ui.page.keyboard.press("Control+Home");
    await ui.page.keyboard.insertText("# not finished\n");
    await ui.quickFix("The default list", "A: Make a new list");
    await ui.toast("Fixed COR-002").waitFor();
    const committed = project.git("show", `HEAD:${cart}`);
    assert.match(committed, /items=None/);
    assert.doesNotMatch(committed, /not finished/);
    assert.equal(project.read(cart), `# not finished\n${committed}`);
    project.commit("docs: finish the comment");
    // Wait for the view's last redraw, because VS Code loses a click during a redraw.
    await ui.row("os is imported").getByText("cart.py:2").waitFor({ state: "attached" });
  },

  async "a finding is dismissed with a reason, which its row and its details show as text"({ ui }) {
    const reason = "<b>only</b> [ours](command:x) $(bug)";
    await ui.pressInRow("pasted into SQL", "Dismiss");
    await ui.answer("Dismiss SEC-001", reason);
    await ui.row("Phase 11 open · 1 dismissed").waitFor();
    await ui.row(`dismissed for me: ${reason}`).waitFor();
    await ui.chooseInRowMenu("pasted into SQL", "Show Details");
    await ui.details().getByText(reason, { exact: true }).waitFor();
    await ui.details().getByRole("link", { name: "shop/users.py" }).click();
    await ui.line("def find_user").waitFor();
    await ui.pressInRow("pasted into SQL", "Restore");
    await ui.row("Phase 12 open").waitFor();
  },

  async "a dismissal from the squiggle's menu asks for its reason too"({ ui }) {
    await ui.quickFix("pasted into SQL", "Dismiss SEC-001");
    await ui.answer("Dismiss this finding", "test data");
    await ui.pressInRow("dismissed for me: test data", "Share Dismissal with the Team");
    await ui.row("dismissed for the team: test data").waitFor();
  },

  async "before the first scan the status bar offers one, which waits for consent"({ ui, project }) {
    rmSync(join(project.root, ".fixwright"), { recursive: true });
    project.copy("tests/editors/linted");
    project.commit("chore: add a linter");
    await ui.page.locator(".sidebar").getByText("has not been scanned yet").waitFor();
    await ui.status("Scan with Fixwright").click();
    await ui.press(ui.dialog("python3 lint.py"), "Don't allow");
    await ui.toast("were not allowed to run").getByRole("button", { name: "Show Log" }).waitFor();
    await ui.press(ui.page.locator(".sidebar .welcome-view"), "Scan");
    await ui.press(ui.dialog("python3 lint.py"), "Allow");
    await ui.toast("The scan is done: 16 open findings").waitFor();
  },

  async "a linter's findings are grouped by rule, and all of a rule is applied"({ ui, project, base }) {
    await ui.pressInRow("W112 open · Avoid teh", "Apply All Fixes");
    await ui.pick("Apply 12 safe");
    await ui.toast("Fixed 12 findings in 12 commits").waitFor();
    assert.equal(project.fixedSince(base).length, 12);
    assert.doesNotMatch(project.read("notes.txt"), /teh/);
    await ui.row("W112 fixed").click();
  },

  async "the policy asks once, and takes the safe fix"({ ui, project, base }) {
    await ui.run("Fixwright: Apply Fixes by Policy");
    await ui.toast("waiting for").waitFor();
    await ui.pick("Apply 1 safe");
    await ui.toast("Fixed W2").waitFor();
    assert.equal(project.fixedSince(base).length, 1);
    assert.match(project.read("notes.txt"), /color[^]*maybe good[^]*maybe cheap/);
    await ui.row("W21 fixed").waitFor();
  },

  async "the user's own fix is shown, and committed"({ ui, project, base }) {
    await ui.row(/Avoid TODO.*notes/).click();
    await ui.line("TODO: a title").click();
    await ui.page.keyboard.press("Shift+Home");
    await ui.page.keyboard.insertText("Notes");
    await ui.page.keyboard.press("Control+s");
    await eventually(() => assert.match(project.read("notes.txt"), /^Notes\n/));
    await ui.row("W41 open").waitFor();
    await ui.chooseInRowMenu(/Avoid TODO.*notes/, "Commit My Own Fix");
    await ui.page.locator(".tab", { hasText: "to be committed" }).waitFor();
    await ui.press(ui.toast("Commit this change"), "Commit");
    await ui.toast("Fixed W4").waitFor();
    assert.deepEqual([project.fixedSince(base).length, project.uncommitted()], [1, ""]);
  },

  async "a report older than its file is stale until its version is named"({ ui, project }) {
    project.commit("docs: what the report saw", { "notes.txt": "A colour.\n" });
    const report = execFileSync("python3", ["lint.py"], { cwd: project.root });
    project.commit("docs: add a line", {
      "notes.txt": "First.\n\nA colour.\n",
      "fixwright.toml": "",
      ".gitignore": ".fixwright\n",
    });
    // The report gets an old time before it moves to where the server finds it.
    project.write("old/old.json", report);
    utimesSync(join(project.root, "old/old.json"), 1e9, 1e9);
    renameSync(join(project.root, "old"), join(project.root, ".fixwright"));
    await ui.row("1 stale").waitFor();
    await ui.chooseInRowMenu(/Avoid colour.*notes/, "Say Which Version");
    await ui.pick("what the report saw");
    await ui.pressInRow(/Avoid colour.*notes/, "Apply Fix");
    await ui.toast("Fixed W2").waitFor();
    assert.equal(project.read("notes.txt"), "First.\n\nA color.\n");
  },

  async "a wrong server path is explained, and correcting it restarts the server"({ ui, editor }) {
    await ui.groupBy("File");
    editor.configure({ "fixwright.serverPath": "/nowhere/fixwright" });
    await ui.page.locator(".sidebar").getByText("The Fixwright server is not running").waitFor();
    editor.configure({});
    await ui.row("notes.txt1 fixed").waitFor();
  },

  async "with no report the view says what to do, and Open Report reads one"({ ui, project }) {
    rmSync(join(project.root, ".fixwright"), { recursive: true });
    const finding = { id: "DOC-1", title: "Nothing is documented", severity: "low", location: { file: cart, line: 1 } };
    project.commit("chore: add a fixer and a worded report", {
      "words.json": JSON.stringify([{ ...finding, options: [{ label: "Write some notes" }] }]),
      "fixwright.toml": `[[fixer]]\nname = "notes"\ncommand = "echo 'A shop.' | tee NOTES > ABOUT"\n`,
    });
    await ui.page.locator(".sidebar").getByText("No report was found").waitFor();
    await ui.press(ui.page.locator(".sidebar .welcome-view"), "Open Report…");
    await ui.pick("words.json");
    await ui.row("Nothing is documented").waitFor();
  },

  async "a fixer's proposal is shown as a diff before it is committed"({ ui, project, base }) {
    await ui.pressInRow("Nothing is documented", "Apply Fix");
    await ui.press(ui.dialog("tee NOTES"), "Allow");
    await ui.line("A shop.").waitFor();
    await ui.status("waiting for your answer").waitFor();
    assert.equal(project.head(), base);
    await ui.press(ui.page.locator(".part.editor"), "Commit This Change");
    await ui.toast("Fixed DOC-1").waitFor();
    assert.equal(project.git("show", "HEAD:NOTES", "HEAD:ABOUT"), "A shop.\nA shop.\n");
    await ui.page.locator(".tab", { hasText: "DOC-1" }).waitFor({ state: "detached" });
  },

  async "the fixer's change that was previewed is the one that lands"({ ui, project }) {
    const command = `echo ran >> '${project.root}/.git/runs'; echo try $(grep -c . '${project.root}/.git/runs') > NOTES`;
    await ui.pressInRow("Nothing is documented", "Undo Fix");
    await ui.toast("Undid DOC-1").waitFor();
    project.commit("chore: take a fixer that never repeats itself", {
      "fixwright.toml": `[[fixer]]\nname = "notes"\ncommand = "${command}"\n`,
    });
    await ui.pressInRow("Nothing is documented", "Preview");
    await ui.press(ui.dialog("echo try"), "Allow");
    await ui.line("try 1").waitFor();
    await ui.press(ui.page.locator(".part.editor"), "Apply This Fix");
    await ui.press(ui.toast("Commit this change"), "Commit");
    await ui.toast("Fixed DOC-1").waitFor();
    assert.deepEqual([project.git("show", "HEAD:NOTES"), project.read(".git/runs")], ["try 1\n", "ran\n"]);
  },

  async "a slow check shows progress, and can be cancelled"({ ui, project }) {
    project.commit("chore: add a slow check", {
      "fixwright.toml": project.read("fixwright.toml") + '[[check]]\nname = "slow"\ncommand = "sleep 100"\n',
    });
    const base = project.head();
    await ui.pressInRow("Nothing is documented", "Undo Fix");
    await ui.press(ui.dialog("sleep 100"), "Allow");
    await ui.press(ui.toast("Undoing"), "Cancel");
    await ui.toast("DOC-1 was not undone").waitFor();
    assert.deepEqual([project.head(), project.uncommitted()], [base, ""]);
  },

  async "the view pages through 50,000 findings"({ ui, project }) {
    const { sources, report } = manyFindings(2000, 25);
    project.commit("chore: add many files", sources);
    const seconds = async (action) => {
      const start = performance.now();
      await action();
      return ((performance.now() - start) / 1000).toFixed(1);
    };
    const shown = await seconds(async () => {
      project.write(".fixwright/many.json", report);
      await ui.row("6,250 open").waitFor();
    });
    await ui.run("Fixwright: Group Findings By…");
    const regrouped = await seconds(async () => {
      await ui.pick("Phase");
      await ui.row("Phase 1 – Phase 250").waitFor();
    });
    const opened = await seconds(async () => {
      await ui.row("Phase 1 – Phase 250").click();
      await ui.row(/^Phase 24 open/).waitFor();
    });
    return `${shown} s from report to tree, ${regrouped} s to regroup, ${opened} s to open a page`;
  },
};
