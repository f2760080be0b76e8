// Regenerates the README's screenshot:
//   FIXWRIGHT=build/bin/fixwright node tests/editors/vscode/screenshot.mjs
import { join, resolve } from "node:path";
import { Editor } from "./editor.mjs";
import { checkout, Project } from "./project.mjs";

const editor = new Editor();
try {
  await editor.start(resolve(process.env.FIXWRIGHT));
  editor.configure({ "fixwright.trusted": true, "git.blame.statusBarItem.enabled": false });
  const project = new Project(join(editor.home, "shop"), editor.env);
  project.copy("examples/shop");
  project.commit("feat: start the shop");
  const ui = await editor.open(project.root, { viewport: { width: 1180, height: 720 }, deviceScaleFactor: 1.5 });
  const { mouse } = ui.page;

  await ui.status("5 findings").click();
  await ui.pressInRow("pasted into SQL", "Apply Fix");
  await ui.toast("Fixed SEC-001").waitFor();
  await ui.run("Notifications: Clear All Notifications");

  const sidebar = await ui.page.locator(".part.sidebar").boundingBox();
  await mouse.move(sidebar.x + sidebar.width, 450);
  await mouse.down();
  await mouse.move(500, 450, { steps: 5 });
  await mouse.up();

  await ui.openQuickFixes("An empty cart", "B: Raise a clear error");
  await ui.details().getByRole("heading", { name: "An empty cart" }).waitFor();
  await ui.page.screenshot({ path: join(checkout, "docs/images/vscode.png"), animations: "disabled" });
} finally {
  await editor.stop();
}
