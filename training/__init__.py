"""How the heads and the policy of the local judge are made. docs/model-card.md has the commands."""
