"""The language server: one module a protocol feature."""
