"""Long multiplication, and the calculations that a draft states. Needs no evidence."""
