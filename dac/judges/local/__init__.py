"""The judge that runs on this machine: an NLI model, a guard and exact figures."""
