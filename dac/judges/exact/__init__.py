"""What code checks better than a model: figures, dates, quotations and tables."""
