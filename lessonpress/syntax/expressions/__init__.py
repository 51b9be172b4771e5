"""The language inside `<< >>`: its syntax, its evaluation and how its values are shown."""
