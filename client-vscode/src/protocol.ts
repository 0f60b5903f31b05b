/** What the server sends beyond the Language Server Protocol. */
import type { Location, Range } from "vscode-languageclient";

export const LANGUAGES = ["markdown", "plaintext", "latex", "tex", "quarto", "rmd", "mdx"];
export const SCHEMES = ["file", "untitled"];

export type Verdict = "contradicted" | "doubtful" | "unchecked" | "unsupported" | "supported";
export type Group = Verdict | "confirmed" | "signedOff";

export interface Status {
  uri: string;
  version: number;
  state: "checking" | "done" | "stale";
  pending: number;
  activity: { label: string; fraction: number | null } | null;
  sources: number | null;
  counts: Partial<Record<Group, number>>;
  problems: string[];
  unasked: number;
  needsOcr: boolean;
}

export interface Passage {
  where: string;
  quote: string;
  location: Location;
}

export interface Claim {
  text: string;
  uri: string;
  range: Range;
  group: Group;
  verdict: Verdict;
  message: string;
  decisions: string[];
  passages: Passage[];
  nearest: Passage | null;
}

/** From worst to best. */
export const GROUPS: { group: Group; label: string; icon: string; color: string }[] = [
  { group: "contradicted", label: "Contradicted", icon: "error", color: "list.errorForeground" },
  { group: "confirmed", label: "Error confirmed", icon: "report", color: "list.errorForeground" },
  { group: "doubtful", label: "Doubtful", icon: "warning", color: "list.warningForeground" },
  { group: "unchecked", label: "Unchecked", icon: "circle-slash", color: "list.warningForeground" },
  { group: "unsupported", label: "Unsupported", icon: "question", color: "descriptionForeground" },
  { group: "supported", label: "Supported", icon: "pass", color: "testing.iconPassed" },
  { group: "signedOff", label: "Signed off", icon: "verified", color: "testing.iconPassed" },
];
