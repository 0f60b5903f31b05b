/** Which Pythons dac runs on, and why setting it up failed. */
import { onPath, run } from "./programs";

/** ONNX Runtime has no build for Python 3.15, nor for 3.14 on an Intel Mac or before macOS 14. */
export const VERSIONS = process.platform === "darwin" ? ">=3.11,<3.14" : ">=3.11,<3.15";
export const NEEDS =
  "dac needs Python 3.11 or later, 64-bit, up to 3.14 (3.13 on an Intel Mac or before macOS 14).";
const MINORS = ["3.13", "3.12", "3.11", "3.14"];
const WORKS = `import platform, sys
mac = platform.mac_ver()[0]
old = bool(mac) and (platform.machine() != "arm64" or int(mac.split(".")[0]) < 14)
sys.exit(not ((3, 11) <= sys.version_info < (3, 15 - old) and sys.maxsize > 2**32))`;
const NETWORK = /connection|name resolution|dns error|timed out|proxy|certificate|failed to fetch/i;
const UNBUILT =
  /No matching distribution found for ([\w.-]+)|Because ([\w.-]+).* has no (?:usable )?wheels|Distribution `([\w.-]+).* can't be installed/;

/** The command of the first that works. The Store's alias for a Python that is absent does not. */
export async function python(): Promise<[string, ...string[]] | undefined> {
  const names = ["python3", "python", ...MINORS.map((minor) => `python${minor}`)];
  const commands: [string, ...string[]][] = [
    ...names.flatMap(onPath).map((program): [string] => [program]),
    ...onPath("py").flatMap((py) => MINORS.map((minor): [string, string] => [py, `-${minor}`])),
  ];
  for (const command of commands) {
    if ((await run([...command, "-I", "-c", WORKS]).catch(() => undefined)) !== undefined) {
      return command;
    }
  }
  return undefined;
}

/** From all that pip or uv printed. With no network, pip too ends on "No matching distribution". */
export function diagnosis(printed: string[]): string {
  const text = printed
    .filter((line) => !/^(Collecting|Downloading|Using cached)/.test(line))
    .join(" ");
  const unbuilt = UNBUILT.exec(text)?.slice(1).find(Boolean);
  if (/no space left|not enough space/i.test(text)) return "The disk is full.";
  if (NETWORK.test(text)) return "The packages could not be downloaded. Check the network.";
  return unbuilt ? `${unbuilt} has no build for this Python on this system. ${NEEDS}` : "";
}
