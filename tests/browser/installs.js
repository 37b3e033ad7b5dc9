// Folders outside the checkout, and a git URL to install from.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { root } from "../../scripts/tools.js";

export const emptyFolder = () => mkdtempSync(join(tmpdir(), "warpweft-"));

/** Runs a program, and gives its output. A failure shows all that it printed. */
export async function runIn(cwd, [program, ...args], env = {}) {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1e8 };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/**
 * Commits the project's present files to a new repository in `folder`, and gives its URL and an environment to
 * install it in. There, a clone gets this checkout's compiled code and older dates, so its build skips the compiler.
 */
export async function repositoryIn(folder) {
  const [repository, hooks] = ["repository", "hooks"].map((name) => join(folder, name));
  const files = await runIn(root, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0").filter((file) => file && existsSync(join(root, file)))) {
    cpSync(join(root, file), join(repository, file));
  }
  const git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
  for (const command of ["init", "add --all", "commit --message All"]) {
    await runIn(repository, [...git, ...command.split(" ")]);
  }
  mkdirSync(hooks);
  const hook = `#!/bin/sh
    [ -e target ] && exit
    git ls-files -z | xargs -0 touch -t 200001010000
    ln -s "${root}target" target && cp -R "${root}build" build`;
  writeFileSync(join(hooks, "post-checkout"), hook, { mode: 0o755 });
  const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.hooksPath", GIT_CONFIG_VALUE_0: hooks };
  return { url: `git+${pathToFileURL(repository)}`, env };
}
