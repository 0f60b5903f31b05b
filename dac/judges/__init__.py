"""Whatever weighs one claim against passages. Knows nothing of drafts or offsets in them."""
