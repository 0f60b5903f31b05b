// Makes the .vsix: `npm run package`, or `npm run package -- FILE` to name it.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";

await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});

rmSync("wheel", { recursive: true, force: true });
const python = process.platform === "win32" ? "python" : "python3";
const [program, ...options] = spawnSync("uv", ["--version"]).error
  ? [python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "wheel", ".."]
  : ["uv", "build", "--wheel", "--out-dir", "wheel", ".."];
execFileSync(program, options, { stdio: "inherit" });

copyFileSync("../LICENSE", "LICENSE");
await createVSIX({
  packagePath: process.argv[2] ?? "dac-factcheck.vsix",
  dependencies: false,
  allowMissingRepository: true,
});
