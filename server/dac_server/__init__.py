"""The three doors to dac: command line, language server and review page."""
