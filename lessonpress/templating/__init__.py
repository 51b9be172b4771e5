"""What a block is rendered with: the templates, and the fragment that it is a part of."""
