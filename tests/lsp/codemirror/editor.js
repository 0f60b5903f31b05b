import { LSPClient, hoverTooltips, serverDiagnostics } from "@codemirror/lsp-client";
import { EditorView, minimalSetup } from "codemirror";
import DOMPurify from "dompurify";

/** `url` is what `dac lsp --websocket` printed, and `uri` names a draft under its --root. */
export async function mount(parent, url, uri, doc) {
  const socket = new WebSocket(url);
  await new Promise((resolve, reject) => {
    socket.onopen = resolve;
    socket.onerror = () => reject(new Error("dac refused the connection, or is not running."));
  });
  const handlers = new Set();
  socket.onmessage = ({ data }) => handlers.forEach((handler) => handler(data));
  const client = new LSPClient({
    extensions: [serverDiagnostics(), hoverTooltips()],
    sanitizeHTML: (html) => DOMPurify.sanitize(html),
    timeout: 30_000,
  }).connect({
    send: (message) => socket.send(message),
    subscribe: (handler) => handlers.add(handler),
    unsubscribe: (handler) => handlers.delete(handler),
  });
  const extensions = [minimalSetup, EditorView.lineWrapping, client.plugin(uri, "markdown")];
  return new EditorView({ parent, doc, extensions });
}
