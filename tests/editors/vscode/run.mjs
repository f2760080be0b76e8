// Tests the packaged extension and the server in a real VS Code:
//   FIXWRIGHT=build/bin/fixwright node tests/editors/vscode/run.mjs
// With SCREENSHOTS=FOLDER, it saves a picture of the window after each scenario.
import { join, resolve } from "node:path";
import { Editor } from "./editor.mjs";
import { Project } from "./project.mjs";
import { prepare, scenarios } from "./scenarios.mjs";

const { FIXWRIGHT, SCREENSHOTS } = process.env;
if (!FIXWRIGHT) throw new Error("FIXWRIGHT must name the server");

const editor = new Editor();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => editor.stop().finally(() => process.exit(1)));

try {
  await editor.start(resolve(FIXWRIGHT));
  const project = new Project(join(editor.home, "shop"), editor.env);
  prepare(project);
  const ui = await editor.open(project.root);

  for (const [index, [name, scenario]] of Object.entries(scenarios).entries()) {
    if (process.exitCode) {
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
      process.exitCode = 1;
    }
    if (SCREENSHOTS) await ui.page.screenshot({ path: join(SCREENSHOTS, `${index + 1}.png`) });
  }
} finally {
  await editor.stop();
}
