/** Finding programs, and running them. */
import { spawn } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import type * as vscode from "vscode";

export const WINDOWS = process.platform === "win32";

export function isProgram(file: string): boolean {
  try {
    // The Store's python.exe is an alias that can be run, but not followed by stat.
    if (WINDOWS) return path.isAbsolute(file) && !fs.lstatSync(file).isDirectory();
    fs.accessSync(file, fs.constants.X_OK);
    return path.isAbsolute(file) && fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Relative entries of PATH are passed over: they would let a workspace supply the program. */
export function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders
    .map((folder) => path.join(folder, WINDOWS ? `${name}.exe` : name))
    .filter(isProgram);
}

/** Gives what the program printed, and rejects with its last words if it fails. */
export function run(
  [program, ...options]: [string, ...string[]],
  hear: (line: string) => void = () => undefined,
  cancel?: vscode.CancellationToken,
): Promise<string> {
  return new Promise((resolve, reject) => {
    // Not in the workspace, whose uv.toml or pip.py would otherwise have a say.
    const child = spawn(program, options, { cwd: os.homedir(), stdio: ["ignore", "pipe", "pipe"] });
    const listener = cancel?.onCancellationRequested(() => child.kill());
    const lines: string[] = [];
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        for (const line of text.split("\n").filter((line) => line.trim())) {
          lines.push(line.trim());
          hear(line.trim());
        }
      });
    }
    child.on("error", reject).on("close", (code) => {
      listener?.dispose();
      if (code === 0) resolve(lines.join("\n"));
      else reject(new Error(lines.slice(-2).join(" ") || `${program} stopped.`));
    });
  });
}
