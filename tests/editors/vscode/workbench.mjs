import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const patience = 60_000;

const anySquiggle = ".part.editor :is(.squiggly-error, .squiggly-warning)";

/** Repeats `attempt` until it stops throwing. */
export async function eventually(attempt) {
  for (const deadline = Date.now() + patience; ; await sleep(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** The editor draws spaces as no-break spaces. */
function spaced(text) {
  return new RegExp(text.replace(/[^\w\s]/g, "\\$&").replaceAll(" ", "\\s"));
}

/** What a user sees and does in a VS Code window. */
export class Workbench {
  #latestRowAction;

  constructor(page) {
    this.page = page;
  }

  status(text) {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  /** A row of the Findings view. */
  row(text) {
    return this.page.locator('.sidebar .monaco-list-row:not([aria-label^="Fix: "])', { hasText: text }).first();
  }

  /** A row of the Fixes view. */
  pastFix(text) {
    return this.page.locator('.sidebar .monaco-list-row[aria-label^="Fix: "]', { hasText: text });
  }

  async open(path) {
    await this.page.keyboard.press("Control+p");
    await this.page.locator(".quick-input-box input").fill(path);
    await this.pick(path);
    await this.page.locator(".tab.active", { hasText: path }).waitFor();
  }

  line(text) {
    return this.page.locator(".part.editor .view-line", { hasText: spaced(text) }).first();
  }

  toast(text) {
    return this.page.locator(".notification-toast", { hasText: text }).first();
  }

  dialog(text) {
    return this.page.locator(".monaco-dialog-box", { hasText: text });
  }

  menuEntry(text) {
    return this.page.locator(".action-widget .monaco-list-row", { hasText: text });
  }

  /** The page in the Details pane. */
  details() {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  async squiggles(count) {
    await eventually(async () => assert.equal(await this.page.locator(anySquiggle).count(), count));
  }

  async press(container, name) {
    await container.getByRole("button", { name, exact: true }).click();
  }

  async buttonInRow(text, name) {
    // A refresh of the view can replace the row, and its buttons show only under the mouse.
    await eventually(async () => {
      await this.row(text).hover();
      await this.row(text).getByRole("button", { name, exact: true }).waitFor({ timeout: 2000 });
    });
  }

  async pressInRow(text, name) {
    await this.buttonInRow(text, name);
    await this.press(this.row(text), name);
    this.#repeatIfLost(() => this.pressInRow(text, name));
  }

  /** VS Code loses a click during a redraw, and the extension then asks the user to try again. */
  #repeatIfLost(action) {
    this.#latestRowAction = action;
    const advice = this.toast("The findings had just changed");
    const repeat = async () => {
      await advice.waitFor();
      if (this.#latestRowAction !== action) return;
      await this.run("Notifications: Clear All Notifications");
      await advice.waitFor({ state: "hidden" });
      await action();
    };
    // Usually that message never appears. If the retry fails, the scenario that waits for its effect fails too.
    repeat().catch(() => undefined);
  }

  /** VS Code can miss a write to disk that closely follows its own save. */
  async lineFromDisk(text) {
    await eventually(() =>
      this.line(text)
        .waitFor({ timeout: 3000 })
        .catch(async (error) => {
          await this.run("File: Revert File");
          throw error;
        }),
    );
  }

  async save() {
    await this.page.keyboard.press("Control+s");
    await this.page.locator(".tab.active.dirty").waitFor({ state: "detached" });
  }

  async chooseInRowMenu(text, name) {
    const entry = this.page.getByRole("menuitem", { name }).first();
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.row(text).click({ button: "right" });
      await entry.hover({ timeout: 2000 });
    });
    // A menu that has just opened ignores the mouse.
    await this.page.keyboard.press("Enter");
    this.#repeatIfLost(() => this.chooseInRowMenu(text, name));
  }

  /** Locates a question that is shown as a quick pick. */
  question(text) {
    return this.page.locator(".quick-input-title", { hasText: text });
  }

  async pick(text, timeout = patience) {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click({ timeout });
  }

  async run(command) {
    await eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${command}`, { timeout: 3000 });
      await this.page.locator(".quick-input-list .focused", { hasText: command }).waitFor({ timeout: 3000 });
    });
    await this.page.keyboard.press("Enter");
  }

  async answer(title, text) {
    await this.question(title).waitFor();
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async groupBy(grouping) {
    // A quick pick closes when it loses the focus, so the command is repeated until the click succeeds.
    await eventually(async () => {
      await this.run("Fixwright: Group Findings By…");
      await this.page.getByPlaceholder("Group findings by").waitFor({ timeout: 10_000 });
      await this.pick(grouping, 10_000);
    });
  }

  async filter(text) {
    await this.run("Fixwright: Filter Findings…");
    await this.answer("Filter Findings", text);
  }

  async typeAtTop(text) {
    await this.page.locator(".part.editor .view-line").first().click();
    await this.page.keyboard.press("Control+Home");
    await this.page.keyboard.insertText(text);
  }

  async inTerminal(command) {
    await this.run("Terminal: Create New Terminal");
    await this.page.locator(".terminal.xterm.focus").waitFor();
    await this.page.keyboard.type(`${command}\n`);
  }

  async reload() {
    await Promise.all([this.page.waitForEvent("load"), this.run("Developer: Reload Window")]);
  }

  /** Goes to a finding by its row in the view, and opens the quick-fix menu there. */
  async openQuickFixes(title, entry) {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.row(title).click();
      await this.page.locator(anySquiggle).first().waitFor({ state: "attached" });
      await this.page.keyboard.press("Control+1");
      await this.page.keyboard.press("Control+.");
      await this.menuEntry(entry).waitFor({ timeout: 5000 });
    });
  }

  async quickFix(title, entry) {
    await this.openQuickFixes(title, entry);
    await this.chooseInMenu(entry);
  }

  async chooseInMenu(entry) {
    // A transparent layer covers the menu until the mouse has moved.
    const { x, y } = await this.menuEntry(entry).boundingBox();
    await this.page.mouse.move(x + 30, y + 8);
    await this.page.mouse.move(x + 40, y + 10);
    await this.page.mouse.click(x + 40, y + 10);
  }
}
