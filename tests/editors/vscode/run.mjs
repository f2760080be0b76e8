// Tests the packaged extension and the server in a real VS Code:
//   FIXWRIGHT=build/bin/fixwright node tests/editors/vscode/run.mjs [SUITE...]
// With SCREENSHOTS=DIRECTORY, it saves a picture of the window after each scenario.
import { join, resolve } from "node:path";
import { Editor } from "./editor.mjs";
import { Project } from "./project.mjs";
import * as review from "./review.mjs";
import * as shop from "./shop.mjs";
import * as typing from "./typing.mjs";
import * as workday from "./workday.mjs";

const { FIXWRIGHT, SCREENSHOTS } = process.env;
if (!FIXWRIGHT) throw new Error("FIXWRIGHT must name the server");

const suites = { workday, typing, shop, review };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(suites);
if (!chosen.every((name) => name in suites)) throw new Error(`The suites are ${Object.keys(suites).join(", ")}`);

const editor = new Editor();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => editor.stop().finally(() => process.exit(1)));

/**
 * Runs a suite's scenarios in one window, because a window is slow to open. Each scenario starts from the state that
 * the previous one left.
 */
async function runSuite(suite) {
  const { prepare, scenarios } = suites[suite];
  const project = new Project(join(editor.home, suite), editor.env);
  prepare(project);
  const ui = await editor.open(project.root);
  let failed = false;

  for (const [index, [name, scenario]] of Object.entries(scenarios).entries()) {
    if (failed) {
      console.log(`not run  ${name}`);
      continue;
    }
    try {
      // VS Code shows at most three notifications, and delays any more.
      if (index > 0) await ui.run("Notifications: Clear All Notifications");
      const remark = await scenario({ editor, ui, project, base: project.head() });
      console.log(`ok    ${name}${remark ? ` (${remark})` : ""}`);
    } catch (error) {
      await ui.run("Notifications: Show Notifications").catch(() => undefined);
      const notifications = await ui.page.locator(".notification-list-item-message").allInnerTexts();
      console.log(`FAIL  ${name}\n${error.stack}\nNotifications: ${notifications.join(" | ")}`);
      failed = true;
    }
    if (SCREENSHOTS) await ui.page.screenshot({ path: join(SCREENSHOTS, `${suite}-${index + 1}.png`) });
  }
  if (failed) process.exitCode = 1;
  await ui.page.close();
}

try {
  await editor.start(resolve(FIXWRIGHT));
  for (const suite of chosen) await runSuite(suite);
} finally {
  await editor.stop();
}
