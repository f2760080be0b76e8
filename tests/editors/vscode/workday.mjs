// Scenarios on a Python project that starts with no Fixwright config. They run the real ruff.
import assert from "node:assert/strict";
import { eventually } from "./workbench.mjs";

const app = "app.py";
// A rule's group shows the title too, but no place.
const unusedImport = /imported but unused.*app\.py/;
const spacer = Array.from({ length: 12 }, (_, index) => `STEP_${index} = ${index}\n`).join("");
const greeting = (name) => `${name.toUpperCase()} = f"${name}"\n`;

export function prepare(project) {
  project.commit("feat: start", {
    "ruff.toml": 'lint.select = ["F401", "F541", "F841"]\n',
    ".gitignore": "__pycache__\n",
    [app]: `import os\n\n${spacer}`,
  });
}

/** Each file has one safe fix and 250 unsafe ones. */
function untidyFiles(count) {
  const unused = Array.from({ length: 250 }, (_, index) => `    unused_${index} = 1\n`).join("");
  const file = (_, index) => [
    `old/part${index}.py`,
    `${greeting(`part${index}`)}\n\ndef run():\n${unused}    return 0\n`,
  ];
  return Object.fromEntries(Array.from({ length: count }, file));
}

export const scenarios = {
  async "Set Up leads from no config to findings"({ ui, project }) {
    await ui.page.locator(".activitybar").getByRole("tab", { name: "Fixwright" }).click();
    await ui.press(ui.page.locator(".sidebar .welcome-view"), "Set Up");
    await ui.press(ui.dialog("ruff check"), "Allow");
    await ui.row(unusedImport).waitFor();
    assert.match(project.read("fixwright.toml"), /watch = true/);
    project.commit("chore: set up fixwright");
    await ui.groupBy("Rule");
  },

  async "the terminal finds the bundled fixwright"({ ui, project }) {
    await ui.inTerminal("command -v fixwright > .git/found; fixwright --version >> .git/found");
    await eventually(() => assert.match(project.read(".git/found"), /extensions\/.*\/bin\/fixwright\nfixwright \d/));
    await ui.run("Terminal: Kill All Terminals");
  },

  async "squiggles follow a save and a switch of branch"({ ui, project }) {
    await ui.row(unusedImport).click();
    await ui.line("import os").waitFor();
    await ui.typeAtTop(greeting("typed"));
    await ui.save();
    await ui.squiggles(2);
    project.git("switch", "--quiet", "--create", "untidy");
    project.commit("feat: add a greeting");
    await ui.page.keyboard.press("Control+Shift+Home");
    await ui.page.keyboard.press("Delete");
    await ui.page.keyboard.press("Control+Shift+k");
    await ui.save();
    await ui.squiggles(0);
    await ui.page.locator(".sidebar").getByText("no findings").waitFor();
    project.git("switch", "--quiet", "--discard-changes", "main");
    await ui.row("F4011 open").waitFor();
    await ui.lineFromDisk("import os");
    await ui.squiggles(1);
  },

  async "a fix is applied without a commit, by command and by setting"({ ui, project, editor, base }) {
    const editsOnly = async () => {
      await eventually(() => assert.doesNotMatch(project.read(app), /import os/));
      await ui.squiggles(0);
      assert.deepEqual([project.head(), project.uncommitted()], [base, ` M ${app}\n`]);
    };
    await ui.row(unusedImport).click();
    await eventually(async () => {
      await ui.run("Fixwright: Apply Fix at Cursor Without Committing…");
      await ui.page.locator(".quick-input-list").getByText("F401 · A").waitFor({ timeout: 3000 });
    });
    await ui.pick("F401 · A");
    await editsOnly();
    editor.configure({ "fixwright.commit": false });
    project.git("restore", app);
    await ui.lineFromDisk("import os");
    await ui.squiggles(1);
    await ui.buttonInRow(unusedImport, "Apply Without Committing");
    await ui.quickFix(unusedImport, "F401 · A: Remove");
    await editsOnly();
    editor.configure({});
    project.commit("refactor: drop an import");
  },

  async "my own fix is committed without my other edits"({ ui, project }) {
    project.commit("feat: import json", { [app]: `import json\n${project.read(app)}` });
    await ui.row("F4011 open").waitFor();
    await ui.lineFromDisk("import json");
    await ui.line("import json").click();
    await ui.page.keyboard.press("Control+Shift+k");
    await ui.page.keyboard.press("Control+End");
    await ui.page.keyboard.insertText("UNRELATED = 1\n");
    await ui.chooseInRowMenu(unusedImport, "Only the Changes at the Finding");
    await ui.press(ui.toast("Commit this change"), "Commit");
    await ui.toast("Fixed").waitFor();
    assert.doesNotMatch(project.git("show", `HEAD:${app}`), /import json|UNRELATED/);
    await ui.line("UNRELATED").click();
    await ui.save();
    await eventually(() => assert.equal(project.read(app), `${project.git("show", `HEAD:${app}`)}UNRELATED = 1\n`));
    project.commit("feat: keep the rest");
  },

  async "Apply All on over 1,000 findings asks once, and Escape commits nothing"({ ui, project }) {
    project.commit("chore: add old code", untidyFiles(4));
    const base = project.head();
    await ui.status("1,004 findings").waitFor();
    await ui.groupBy("Severity");
    await ui.pressInRow("1,004 open", "Apply All Fixes");
    const question = ui.question(/4 safe fixes.* 1,?000 other/);
    await question.waitFor();
    await ui.page.keyboard.press("Escape");
    await question.waitFor({ state: "hidden" });
    await ui.pressInRow("1,004 open", "Apply All Fixes");
    await question.waitFor();
    await ui.pick("Preview");
    await ui.page.locator(".multiDiffEntry", { hasText: "part1.py" }).waitFor();
    assert.deepEqual([project.head(), project.uncommitted()], [base, ""]);
    await ui.pick("Apply 4 safe");
    await ui.toast("Fixed 4 findings").waitFor();
    assert.deepEqual([project.fixedSince(base).length, project.uncommitted()], [4, ""]);
  },

  async "only what is new since the default branch is shown, and path:line finds one finding"({ ui, project }) {
    project.git("switch", "--quiet", "--create", "mine");
    project.commit("feat: greet", { "mine.py": greeting("mine") });
    await ui.status("1,001 findings").waitFor();
    await ui.run("Fixwright: Show Only What Is New on This Branch…");
    await ui.question("Show Only What Is New").waitFor();
    assert.equal(await ui.page.locator(".quick-input-box input").inputValue(), "main");
    await ui.page.keyboard.press("Enter");
    await ui.status(/\b1 finding/).waitFor();
    await ui.page.locator(".sidebar").getByText("new since main").waitFor();
    await ui.run("Fixwright: Restart Server");
    // Only a server that has started again and compared the branch again can show this count.
    project.write("more.py", greeting("more"));
    await ui.status(/\b2 findings/).waitFor();
    project.git("clean", "--force", "more.py");
    await ui.run("Fixwright: Show Old Findings Too");
    await ui.filter("part1.py:10");
    await ui.page.locator(".sidebar").getByText("1 of 1,001 findings").waitFor();
    project.git("switch", "--quiet", "main");
  },

  async "the filter narrows the view, and selected rows are previewed and applied together"({ ui, project }) {
    const files = ["one", "two", "three", "left_out"].map((name) => [`new/${name}.py`, greeting(name)]);
    project.commit("feat: add new code", Object.fromEntries(files));
    const base = project.head();
    await ui.filter("NEW/ f541 -left");
    await ui.page.locator(".sidebar").getByText("3 of 1,004 findings").waitFor();
    await ui.row("new/one.py").click();
    await ui.row("new/two.py").click({ modifiers: ["Control"] });
    await ui.pressInRow("new/two.py", "Preview");
    await ui.page.locator(".multiDiffEntry", { hasText: "one.py" }).waitFor();
    await ui.page.locator(".multiDiffEntry", { hasText: "two.py" }).waitFor();
    await ui.press(ui.page.locator(".part.editor"), "Apply This Fix");
    await ui.pick("Apply 2 safe");
    await ui.toast("Fixed 2 findings").waitFor();
    assert.equal(project.git("diff", "--name-only", base), "new/one.py\nnew/two.py\n");
  },
};
