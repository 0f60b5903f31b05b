"""The paper's strategies and tree task, with labelled sets and metrics."""
