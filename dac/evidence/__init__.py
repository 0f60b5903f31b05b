"""Finding, reading and searching sources. Never judges."""
