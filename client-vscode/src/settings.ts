/** VS Code's settings, in the server's terms. */
import * as path from "node:path";
import * as vscode from "vscode";

const VARIABLES = {
  reviewer: "DAC_REVIEWER",
  evidenceFolders: "DAC_EVIDENCE_FOLDERS",
  judge: "DAC_JUDGE",
  model: "DAC_MODEL",
  threads: "DAC_THREADS",
  openaiBaseUrl: "DAC_OPENAI_BASE_URL",
  openaiModel: "DAC_OPENAI_MODEL",
};

/** A default is left out, or it would override dac.toml and the user's own file. */
function chosen(key: string, scope?: vscode.Uri): unknown {
  const values = vscode.workspace.getConfiguration("dac", scope).inspect(key);
  return values?.workspaceFolderValue ?? values?.workspaceValue ?? values?.globalValue;
}

export function forDraft(uri?: vscode.Uri): object {
  const severities = ["contradicted", "doubtful", "unsupported"]
    .map((verdict) => [verdict, chosen(`severity.${verdict}`, uri)] as const)
    .filter(([, value]) => value !== undefined);
  return {
    check_on: chosen("checkOn", uri),
    debounce: chosen("debounce", uri),
    severity: severities.length ? Object.fromEntries(severities) : undefined,
  };
}

/** The server takes these from its environment only, where no workspace can put them. */
export function environment(): NodeJS.ProcessEnv {
  const variables = { ...process.env };
  for (const [key, name] of Object.entries(VARIABLES)) {
    const value = vscode.workspace.getConfiguration("dac").inspect<string | string[]>(key);
    if (value?.globalValue !== undefined) {
      variables[name] ||= [value.globalValue].flat().join(path.delimiter);
    }
  }
  return variables;
}

export function needsRestart(change: vscode.ConfigurationChangeEvent): boolean {
  return ["path", ...Object.keys(VARIABLES)].some((key) =>
    change.affectsConfiguration(`dac.${key}`),
  );
}
