"""Our Markdown dialect: the markdown-it rules, and the nodes that a run of inline text gives."""
