import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export const checkout = resolve(import.meta.dirname, "../../..");

/** A throwaway repository. */
export class Project {
  constructor(root, env) {
    this.root = root;
    this.env = env;
    mkdirSync(root);
    this.git("init", "--quiet", "--initial-branch=main");
    this.git("config", "user.name", "Test");
    this.git("config", "user.email", "test@example.com");
  }

  copy(directory) {
    cpSync(join(checkout, directory), this.root, { recursive: true });
  }

  git(...words) {
    return execFileSync("git", words, { cwd: this.root, env: this.env, encoding: "utf8" });
  }

  read(path) {
    return readFileSync(join(this.root, path), "utf8");
  }

  write(path, text) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text);
  }

  commit(message, files = {}) {
    for (const [path, text] of Object.entries(files)) this.write(path, text);
    this.git("add", "--all");
    this.git("commit", "--quiet", "--message", message);
  }

  head() {
    return this.git("rev-parse", "HEAD").trim();
  }

  /** Returns the ids of the findings that the commits after `base` name. */
  fixedSince(base) {
    const trailers = this.git("log", "--format=%(trailers:key=Fixwright-Finding,valueonly)", `${base}..`);
    return trailers.split("\n").filter(Boolean).sort();
  }

  /** Skips git's optional index lock, so that polling does not block the server. */
  uncommitted() {
    return this.git("--no-optional-locks", "status", "--porcelain");
  }
}
