/** Finding the server: the setting, then PATH, then the extension's own environment. */
import * as os from "node:os";
import * as vscode from "vscode";
import type { Environment } from "./environment";
import { isProgram, onPath, run } from "./programs";

export async function locate(own: Environment, log: vscode.LogOutputChannel) {
  const setting = vscode.workspace.getConfiguration("dac").get("path", "").trim();
  if (setting) {
    const program = setting.replace(/^~(?=[\\/])/, os.homedir());
    if (!isProgram(program)) {
      throw new Error(
        `The setting dac.path, ${setting}, is not a program's full path. Correct or clear it.`,
      );
    }
    log.info(`Using ${program}, from the setting dac.path.`);
    return program;
  }
  for (const program of onPath("dac")) {
    // Other programs go by this name too.
    const version = await run([program, "--version"]).catch(() => "");
    if (/^dac-factcheck /m.test(version)) {
      log.info(`Using ${program}, from PATH.`);
      return program;
    }
    log.info(`Passing over ${program}, which is another program.`);
  }
  const program = await own.server();
  log.info(program ? `Using ${program}, the extension's own.` : "No server was found.");
  return program;
}
