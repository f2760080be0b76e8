// Scenarios for a pull request's review, which a fake `gh` serves.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "./project.mjs";

export function prepare(project) {
  project.copy("tests/editors/reviewed");
  project.commit("feat: start");
  project.git("update-ref", "refs/forge/head", "HEAD");
  project.write(".git/forge/Threads.json", readFileSync(join(checkout, "tests/editors/threads.json")));
}

export const scenarios = {
  async "a pull request's threads show, with their suggestions as quick fixes"({ ui }) {
    await ui.page.locator(".activitybar").getByRole("tab", { name: "Fixwright" }).click();
    await ui.page.locator(".sidebar .welcome-view").getByText("load a pull request").click();
    await ui.answer("Load Pull Request", "7");
    await ui.toast("Pull request 7 has 2 unresolved threads").waitFor();
    await ui.openQuickFixes("Use the built-in sum", "A: Take the suggestion of lead");
  },

  async "a suggestion is committed, and the other threads are unloaded"({ ui, project, base }) {
    await ui.quickFix("Use the built-in sum", "A: Take the suggestion of lead");
    await ui.toast("Fixed PR7-101").waitFor();
    assert.deepEqual(project.fixedSince(base), ["PR7-101"]);
    await ui.line("return sum(prices)").waitFor();
    await ui.squiggles(1);
    await ui.run("Fixwright: Unload Pull Request");
    await ui.squiggles(0);
  },
};
