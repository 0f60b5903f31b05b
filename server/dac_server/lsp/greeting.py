"""The reply to `initialize`, which some editors block on, made without importing pygls.

That import is most of the server's start. A test holds this reply to the one that pygls would give.
"""

import json
from importlib.metadata import version
from typing import Any

_COMMANDS = """check multiply decide undo linkEvidence makeProject copyEvidence replaceCopies accept
    moveEvidence ocrPackages fetch claims stats""".split()
_ENCODINGS = ("utf-8", "utf-16", "utf-32")


def answer(message: bytes) -> dict[str, Any] | None:
    """None for anything but a well-formed `initialize`, which is then left to pygls."""
    try:
        request = json.loads(message)
        asked = request["jsonrpc"], request["method"]
        if asked != ("2.0", "initialize") or type(request["id"]) not in (int, str):
            return None
        capabilities = _capabilities(request["params"]["capabilities"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    server = {"name": "dac", "version": version("dac-factcheck")}
    result = {"capabilities": capabilities, "serverInfo": server}
    return {"jsonrpc": "2.0", "id": request["id"], "result": result}


def _capabilities(client: dict[str, Any]) -> dict[str, Any]:
    offered = client.get("general", {}).get("positionEncodings", [])
    saving = client.get("textDocument", {}).get("synchronization", {})
    renames = client.get("workspace", {}).get("fileOperations", {}).get("didRename")
    every_file = {"filters": [{"pattern": {"glob": "**/*"}, "scheme": "file"}]}
    return {
        "positionEncoding": next((name for name in offered if name in _ENCODINGS), "utf-16"),
        "textDocumentSync": {"openClose": True, "change": 1, "save": True}
        | {name: False for name in ("willSave", "willSaveWaitUntil") if name in saving},
        "completionProvider": {"triggerCharacters": ["/", " ", "("]},
        "hoverProvider": True,
        "definitionProvider": True,
        "codeActionProvider": {"codeActionKinds": ["quickfix", "refactor.rewrite", "source"]},
        "documentLinkProvider": {"resolveProvider": False},
        "executeCommandProvider": {"commands": [f"dac.{name}" for name in _COMMANDS]},
        "workspace": {
            "workspaceFolders": {"supported": True, "changeNotifications": True},
            "fileOperations": {"didRename": every_file} if renames else {},
        },
    }
