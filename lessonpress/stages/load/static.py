"""Dot files are litter everywhere but in `templates/static/`, where hosts look for them."""

import re

from lessonpress.model.sources import LITTER, is_litter

STATIC = "templates/static/"

_NEVER_PUBLISHED = (
    # What systems and editors leave.
    r"_.*|.*\.(sw[a-p]|icloud)|appledouble|directory|localized|trash.*|spotlight-.*|fseventsd"
    r"|(nfs|fuse_hidden)[0-9a-f]+|dropbox.*|idea|vs|vscode|history|obsidian|editorconfig"
    # Version control, and the working folders of tools.
    r"|git.*|hg.*|svn|bzr|jj|keep|ipynb_checkpoints|venv|.*cache|netlify|vercel|wrangler"
    # Passwords and keys.
    r"|lessonpress.*|env|envrc|env[._-].*|.*\.env|dev\.vars.*|.*(secret|credential|token|passw).*"
    r"|netrc|npmrc|pypirc|pgpass|ssh|aws|gnupg|docker|kaggle|config|.*_history"
)


def is_passed_over(folder: str, name: str) -> bool:
    if name.startswith(".") and name not in LITTER and f"{folder}/".startswith(STATIC):
        return is_litter(name[1:]) or bool(re.fullmatch(_NEVER_PUBLISHED, name[1:].lower()))
    return is_litter(name)
