// Tests the packaged extension and the server in a real VS Code:
//   FIXWRIGHT=build/bin/fixwright node tests/editors/vscode/run.mjs [STORY...]
// With SCREENSHOTS=FOLDER, it saves a picture of the window after each scenario.
import { join, resolve } from "node:path";
import { Editor } from "./editor.mjs";
import { Project } from "./project.mjs";
import * as review from "./review.mjs";
import * as shop from "./shop.mjs";
import * as workday from "./workday.mjs";

const { FIXWRIGHT, SCREENSHOTS } = process.env;
if (!FIXWRIGHT) throw new Error("FIXWRIGHT must name the server");

const stories = { workday, shop, review };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(stories);
if (!chosen.every((name) => name in stories)) throw new Error(`The stories are ${Object.keys(stories).join(", ")}`);

const editor = new Editor();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => editor.stop().finally(() => process.exit(1)));

/** A story has one window, because a window takes long to open: each scenario starts where the last one ended. */
async function tell(story) {
  const { prepare, scenarios } = stories[story];
  const project = new Project(join(editor.home, story), editor.env);
  prepare(project);
  const ui = await editor.open(project.root);
  let failed = false;

  for (const [index, [name, scenario]] of Object.entries(scenarios).entries()) {
    if (failed) {
      console.log(`not run  ${name}`);
      continue;
    }
    try {
      // VS Code shows three at most, and holds the next back.
      if (index > 0) await ui.run("Notifications: Clear All Notifications");
      const remark = await scenario({ editor, ui, project, base: project.head() });
      console.log(`ok    ${name}${remark ? ` (${remark})` : ""}`);
    } catch (error) {
      await ui.run("Notifications: Show Notifications").catch(() => undefined);
      const notifications = await ui.page.locator(".notification-list-item-message").allInnerTexts();
      console.log(`FAIL  ${name}\n${error.stack}\nNotifications: ${notifications.join(" | ")}`);
      failed = true;
    }
    if (SCREENSHOTS) await ui.page.screenshot({ path: join(SCREENSHOTS, `${story}-${index + 1}.png`) });
  }
  if (failed) process.exitCode = 1;
  await ui.page.close();
}

try {
  await editor.start(resolve(FIXWRIGHT));
  for (const story of chosen) await tell(story);
} finally {
  await editor.stop();
}
