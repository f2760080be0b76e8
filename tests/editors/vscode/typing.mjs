// Scenarios in which the user goes on typing while fixes land, and later looks back at those fixes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { eventually, patience } from "./workbench.mjs";

const untidyLine = "# This line ends in spaces.  \n";

export function prepare(project) {
  project.commit("feat: start", {
    "clean.py": `CLEAN = f"clean"\n${untidyLine}`,
    "typed.py": `TYPED = f"typed"\n${untidyLine}`,
    "notes.txt": "",
    "fixwright.toml": `
[[source]]
name = "ruff"
command = "ruff check --isolated --no-cache --select F541 --output-format json {files}"
files = ["*.py"]
watch = true

[[fixer]]
name = "greets"
command = "echo Hello > GREETING"

[[check]]
name = "waits"
command = "while [ -e '${project.root}/.git/hold' ]; do sleep 0.05; done"
`,
  });
}

/** Applies the fix in `row`, types in another file until `outcome` shows, and checks that every key arrived there. */
async function fixWhileTypingElsewhere({ ui, project }, row, outcome = "Fixed F541") {
  project.write(".git/hold", "");
  await ui.pressInRow(row, "Apply Fix");
  await ui.open("notes.txt");
  await ui.page.locator(".part.editor .view-line").first().click();
  let typed = "";
  const deadline = Date.now() + patience;
  do {
    await ui.page.keyboard.type("1 ", { delay: 10 });
    typed += "1 ";
    rmSync(join(project.root, ".git/hold"), { force: true });
  } while (!(await ui.toast(outcome).isVisible()) && Date.now() < deadline);
  await ui.page.keyboard.type(".");
  await ui.save();
  await eventually(() => assert.equal(project.read("notes.txt"), `${typed}.`));
  await ui.page.keyboard.press("Control+a");
  await ui.page.keyboard.press("Delete");
  await ui.save();
}

export const scenarios = {
  async "a fix in a background tab takes no key from the file that I type in"(context) {
    const { ui, project } = context;
    await ui.press(ui.dialog("ruff check"), "Allow");
    await ui.status("2 findings").click();
    await ui.row(/clean.py:\d/).click();
    await ui.line('f"clean"').waitFor();
    await ui.page.locator(".tab.active", { hasText: "clean.py" }).dblclick();
    // A save would run the formatter, and write its result for a moment.
    const written = [];
    const reader = setInterval(() => written.push(project.read("clean.py")), 2);
    await fixWhileTypingElsewhere(context, /clean.py:\d/).finally(() => clearInterval(reader));
    assert.ok(!written.some((text) => text.endsWith("spaces.\n")));
    assert.deepEqual([project.read("clean.py"), project.uncommitted()], [`CLEAN = "clean"\n${untidyLine}`, ""]);
    await ui.open("clean.py");
    await ui.line('= "clean"').waitFor();
  },

  async "a fix under unsaved typing is saved without formatters, and git commit -a keeps it"(context) {
    const { ui, project } = context;
    await ui.row(/typed.py:\d/).click();
    await ui.line('f"typed"').waitFor();
    await ui.typeAtTop("# not finished\n");
    await fixWhileTypingElsewhere(context, /typed.py:\d/);
    const fixed = `TYPED = "typed"\n${untidyLine}`;
    assert.equal(project.git("show", "HEAD:typed.py"), fixed);
    project.git("commit", "--quiet", "--all", "--message", "chore: everything");
    assert.equal(project.git("show", "HEAD:typed.py"), `# not finished\n${fixed}`);
    await ui.open("typed.py");
    await ui.line("in spaces.  ").waitFor();
  },

  async "fixes that a scan has dropped are listed, shown and undone"({ ui, project }) {
    await ui.page.locator(".sidebar").getByText("no findings").waitFor();
    await ui.page.locator(".pane-header", { hasText: "Fixes" }).click();
    await eventually(async () => assert.equal(await ui.pastFix("F541").count(), 2));
    const first = ui.pastFix(project.git("log", "-1", "--format=%h", "--abbrev=7", "clean.py").trim());
    await first.click();
    await ui.page.locator(".monaco-diff-editor .view-line", { hasText: "CLEAN" }).first().waitFor();
    await ui.press(first, "Undo Fix");
    await first.getByText("undone").waitFor({ state: "attached" });
    assert.match(project.read("clean.py"), /f"clean"/);
    await ui.row(/clean.py:\d/).waitFor();
  },

  async "Undo Last Run says what it will undo, and asks"({ ui, project, base }) {
    await ui.run("Fixwright: Undo Last Run");
    await ui.question(/Undo 1 fix.*F541/).waitFor();
    assert.equal(project.head(), base);
    await ui.pick("Undo the fix");
    await ui.toast("Undid").waitFor();
    assert.match(project.read("typed.py"), /f"typed"/);
  },

  async "a fix by hand can be committed after it is saved"({ ui, project, base }) {
    await ui.row(/typed.py:\d/).click();
    await ui.lineFromDisk('f"typed"');
    await ui.line('f"typed"').click();
    await ui.page.keyboard.press("Shift+Home");
    await ui.page.keyboard.insertText('TYPED = "mine"');
    await ui.save();
    await eventually(async () => {
      await ui.page.keyboard.press("Escape");
      await ui.page.keyboard.press("Control+.");
      await ui.menuEntry("Preview my own fix").waitFor({ timeout: 2000 });
    });
    await ui.chooseInMenu(/Commit my own fix for F541$/);
    await ui.press(ui.toast("Commit this change"), "Commit");
    await ui.toast("Proved by a rescan").waitFor();
    assert.deepEqual([project.fixedSince(base).length, project.uncommitted()], [1, ""]);
  },

  async "a fix from the command line shows in the open file"({ ui, project, editor }) {
    const edits = [{ file: "typed.py", old: "mine", new: "theirs" }];
    const finding = { id: "CLI-1", title: "Wrong word", location: { file: "typed.py" }, options: [{ edits }] };
    project.write(".git/report.json", JSON.stringify([finding]));
    await ui.open("typed.py");
    execFileSync(editor.binary, ["fix", ".git/report.json", "--all"], { cwd: project.root, env: project.env });
    await ui.line('"theirs"').waitFor();
  },

  async "a fixer's diff opens beside my typing, and is discarded from its title bar"(context) {
    const { ui, project, base } = context;
    const finding = { id: "DOC-1", title: "Nobody is greeted", severity: "low", location: { file: "clean.py" } };
    project.write(".fixwright/review.json", JSON.stringify([{ ...finding, options: [{ label: "Greet" }] }]));
    await fixWhileTypingElsewhere(context, finding.title, "Commit this change");
    const diff = ui.page.locator(".tab", { hasText: "to be committed" });
    await diff.click();
    await ui.press(ui.page.locator(".part.editor"), "Discard This Change");
    await diff.waitFor({ state: "detached" });
    assert.equal(project.head(), base);
  },
};
