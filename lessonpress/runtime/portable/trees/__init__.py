"""A fitted scikit-learn tree as plain questions in the data's own units. Start at `describe`."""
