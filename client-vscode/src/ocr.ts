/** Adding OCR to the server's Python environment, once a source turns out to be a scan. */
import * as vscode from "vscode";
import { installer } from "./environment";
import { run } from "./programs";
import type { Session } from "./session";

export function offerOcr(session: Session): vscode.Disposable {
  let offered = false;
  return session.onChange(async () => {
    if (offered || ![...session.statuses.values()].some((status) => status.needsOcr)) return;
    offered = true;
    const offer = "A source is a scan. To read it, dac needs OCR, a download of about 100 MB.";
    if (await vscode.window.showInformationMessage(offer, "Add OCR")) {
      await vscode.commands.executeCommand("dac.addOcr");
    }
  });
}

export async function addOcr(session: Session, log: vscode.LogOutputChannel): Promise<void> {
  const { python, packages } = await session.ask<{ python: string; packages: string[] }>(
    "dac.ocrPackages",
  );
  const location = vscode.ProgressLocation.Notification;
  const hear = (line: string) => {
    log.info(line);
  };
  await vscode.window.withProgress(
    { title: "Adding OCR to dac", location, cancellable: true },
    (_, cancel) => run([...installer(python), ...packages], hear, cancel),
  );
  await session.restart();
}
