// Starts a real VS Code, as code-server in Chromium, with the extension installed from its .vsix.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { checkout } from "./project.mjs";
import { patience, Workbench } from "./workbench.mjs";

const settings = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  // This setting acts as a formatter. The tests check that saving a fix does not run it.
  "files.trimTrailingWhitespace": true,
  "terminal.integrated.gpuAcceleration": "off",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

const browserFlags = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--no-first-run",
];

function onPath(name) {
  const found = process.env.PATH.split(delimiter)
    .map((directory) => join(directory, name))
    .find((path) => existsSync(path));
  if (!found) throw new Error(`${name} is not on PATH`);
  return found;
}

export class Editor {
  home = mkdtempSync(join(tmpdir(), "fixwright-"));
  env = {
    // conda's code-server runs the first `node` on PATH, and starts no extension unless that is its own `node`.
    PATH: dirname(onPath("code-server")) + delimiter + process.env.PATH,
    HOME: this.home,
    EXTENSIONS_GALLERY: "{}",
    GIT_CONFIG_NOSYSTEM: "1",
  };
  #server;
  #browser;
  #url;

  async start(binary) {
    this.binary = binary;
    const vsix = join(this.home, "fixwright.vsix");
    execFileSync(join(checkout, "scripts/package-vsix"), [binary, vsix], { stdio: ["ignore", "ignore", "inherit"] });
    mkdirSync(join(this.home, "data/User"), { recursive: true });
    writeFileSync(join(this.home, "data/User/settings.json"), JSON.stringify(settings));
    mkdirSync(join(this.home, "data/Machine"));
    this.configure({});
    // Extensions get the PATH of a login shell, and the system's profile replaces it.
    const tools = [join(checkout, "tests/support/bin"), dirname(onPath("ruff"))].join(delimiter);
    writeFileSync(join(this.home, ".profile"), `export PATH='${tools}':$PATH\n`);
    const directories = ["--user-data-dir", join(this.home, "data"), "--extensions-dir", join(this.home, "extensions")];
    execFileSync(onPath("code-server"), [...directories, "--install-extension", vsix], { env: this.env });
    this.#url = await this.#serve(directories);

    // Playwright is loaded this late because the packaging step installs the npm packages.
    const { chromium } = createRequire(join(checkout, "clients/vscode/package.json"))("playwright-core");
    this.#browser = await chromium.launch({ executablePath: onPath("chromium"), args: browserFlags, env: this.env });
  }

  /** code-server is a remote window, which reads settings of machine scope from this file only. */
  configure(machineSettings) {
    writeFileSync(join(this.home, "data/Machine/settings.json"), JSON.stringify(machineSettings));
  }

  /** Returns whether VS Code has backed up an unsaved buffer with this text, so that it survives a reload. */
  hasBackup(text) {
    return readdirSync(join(this.home, "data/User/Backups"), { recursive: true, withFileTypes: true }).some(
      (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), "utf8").includes(text),
    );
  }

  async open(folder, pageOptions = { viewport: { width: 1400, height: 900 } }) {
    const page = await this.#browser.newPage(pageOptions);
    page.setDefaultTimeout(patience);
    await page.goto(`${this.#url}?folder=${folder}`);
    return new Workbench(page);
  }

  async stop() {
    await this.#browser?.close();
    if (this.#server?.exitCode === null) {
      process.kill(-this.#server.pid, "SIGKILL");
      await once(this.#server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  async #serve(directories) {
    const off = ["telemetry", "update-check", "proxy", "workspace-trust"].map((feature) => `--disable-${feature}`);
    // The server gets its own process group, so that its children can be stopped with it.
    this.#server = spawn(
      onPath("code-server"),
      [...directories, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...off],
      {
        env: this.env,
        detached: true,
        stdio: ["ignore", "pipe", "ignore"],
      },
    );
    for await (const line of createInterface({ input: this.#server.stdout, signal: AbortSignal.timeout(patience) })) {
      const url = /listening on (http\S+)/.exec(line)?.[1];
      if (!url) continue;
      setImmediate(() => this.#server.stdout.resume());
      return url;
    }
    throw new Error("code-server did not start");
  }
}
