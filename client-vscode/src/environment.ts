/** The extension's own Python environment, made from the wheel in the .vsix. */
import { createHash } from "node:crypto";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { cause, complain } from "./messages";
import { isProgram, onPath, run, WINDOWS } from "./programs";
import { diagnosis, NEEDS, python, VERSIONS } from "./python";

export class Environment {
  private readonly folder: string;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.folder = path.join(context.globalStorageUri.fsPath, "python");
  }

  /** Its `dac`, if it was made to the end, and from this very wheel. */
  async server(): Promise<string | undefined> {
    const made = await fs.readFile(this.marker, "utf8").catch(() => undefined);
    const current = made !== undefined && made === (await this.wheel()).hash;
    return current && isProgram(this.program("dac")) ? this.program("dac") : undefined;
  }

  /** Says whether it worked. If not, the user has been told why. */
  async install(): Promise<boolean> {
    const title = "Setting up dac";
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    return vscode.window.withProgress(options, async (progress, cancel) => {
      const printed: string[] = [];
      const hear = (line: string) => {
        printed.push(line);
        this.log.info(line);
        const [step] = /^(Collecting|Downloading) [\w-]+/.exec(line) ?? [];
        if (step) progress.report({ message: `${step}…` });
        if (/^(Installing collected|Prepared)/.test(line))
          progress.report({ message: "Installing…" });
      };
      try {
        progress.report({ message: "This takes a minute or two." });
        return await this.make(hear, cancel);
      } catch (error) {
        if (!cancel.isCancellationRequested) {
          complain(`dac could not be set up. ${diagnosis(printed) || cause(error)}`, {
            "Try Again": ["dac.install"],
            "Show Log": ["dac.showLog"],
          });
        }
        return false;
      }
    });
  }

  private async make(hear: (line: string) => void, cancel: vscode.CancellationToken) {
    const [uv] = onPath("uv");
    const found = uv ? undefined : await python();
    const creator: [string, ...string[]] | undefined = uv
      ? [uv, "venv", "--no-project", "--python", VERSIONS]
      : found && [...found, "-I", "-m", "venv"];
    if (!creator) {
      complain(`${NEEDS} Install it (or uv), then restart VS Code.`, {
        "Get Python": ["vscode.open", vscode.Uri.parse("https://www.python.org/downloads/")],
      });
      return false;
    }
    const wheel = await this.wheel();
    await fs.rm(this.folder, { recursive: true, force: true });
    await fs.mkdir(path.dirname(this.folder), { recursive: true });
    await run([...creator, this.folder], hear, cancel).catch((error: unknown) => {
      const remedy = uv ? "" : " On Debian or Ubuntu, install the package python3-venv.";
      throw new Error(cause(error) + remedy);
    });
    await run([...installer(this.program("python")), wheel.file], hear, cancel);
    await fs.writeFile(this.marker, wheel.hash);
    return true;
  }

  private get marker(): string {
    return path.join(this.folder, "made-from");
  }

  private program(name: string): string {
    return path.join(this.folder, ...(WINDOWS ? ["Scripts", `${name}.exe`] : ["bin", name]));
  }

  private async wheel(): Promise<{ file: string; hash: string }> {
    const folder = this.context.asAbsolutePath("wheel");
    const file = path.join(
      folder,
      (await fs.readdir(folder)).find((n) => n.endsWith(".whl")) ?? "",
    );
    const hash = createHash("sha256").update(await fs.readFile(file));
    return { file, hash: hash.digest("hex") };
  }
}

/** The command that adds packages to a Python's environment. */
export function installer(python: string): [string, ...string[]] {
  const [uv] = onPath("uv");
  return uv
    ? [uv, "pip", "install", "--compile-bytecode", "--python", python]
    : [python, "-P", "-m", "pip", "install", "--disable-pip-version-check"];
}
