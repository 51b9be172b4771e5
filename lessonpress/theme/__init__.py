"""The default theme's files, and what fills its templates."""
