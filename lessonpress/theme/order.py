"""The order of the theme's CSS and JavaScript. The blocks' files come between these two lists.

A script comes after those whose `Lessonpress.*` members it uses, and a stylesheet after those that
it overrides. Blocks must work in any order. Do not rename a file: projects replace them by name.
"""

BEFORE_BLOCKS = (
    # Defaults, from the most general.
    "00-variables.css",
    "01-base.css",
    "02-layout.css",
    "03-prose.css",
    # Components, which blocks may restyle.
    "download.css",
    "maths.css",
    "navigation.css",
    "progress.css",
    "search.css",
    "tools.css",
    # Libraries.
    "00-core.js",
    "01-controls.js",
    "01-numbers.js",
    "01-unlock-format.js",
    "02-progress-store.js",
    "02-unlock-key.js",
    # Widgets, which do not depend on each other.
    "copy.js",
    "enlarge.js",
    "navigation.js",
    "printing.js",
    "progress.js",
    "scroll.js",
    "search.js",
    "terms.js",
    "theme.js",
)
AFTER_BLOCKS = (
    "terms.css",  # restyles the blocks inside a definition
    "wall.css",
    "zz-print.css",  # overrides everything
    "unlock-files.js",
    "unlock.js",  # scrolls to the wall, so the blocks above it must have their final height
)
