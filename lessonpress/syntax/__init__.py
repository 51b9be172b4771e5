"""What authors write: Markdown, placeholders, code cells and YAML."""
