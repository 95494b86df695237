"""Free text: its words, and the values that share rare ones."""
