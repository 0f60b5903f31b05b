import * as vscode from "vscode";

/** In a notification, [this](command:that) would become a link, and file names can look like it. */
export function inert(text: string): string {
  return text.replaceAll("](", "] (");
}

export function cause(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows an error without waiting for it to be read. `remedies` maps buttons to commands. */
export function complain(message: string, remedies: Record<string, [string, ...unknown[]]> = {}) {
  void vscode.window.showErrorMessage(inert(message), ...Object.keys(remedies)).then((choice) => {
    const remedy = choice && remedies[choice];
    return remedy && vscode.commands.executeCommand(...remedy);
  });
}
