"""Says why a script has to run, in the author's words."""

import os

from lessonpress.runtime.watch.stamps import ABSENT
from lessonpress.stages.compute.facts import INSTALLED, OVERWRITTEN, Fact

_SIMPLE = {
    "python": "Python changed",
    "recorder": "Lessonpress changed",
    "place": "the project has moved",
    "date": "the date changed",
    "zone": "the time zone changed",
}


def why(fact: Fact, now: str) -> str:
    name = os.path.basename(fact.name)
    if fact.state == OVERWRITTEN:
        return f"it changed {name}, which it also reads"
    match fact.kind:
        case "code":
            return "its code changed"
        case "listing":
            return f"the files in {fact.name}/ changed"
        case "modules":
            module = min(set(fact.state.split()) ^ set(now.split()), default="").partition("=")[0]
            there = f" {module}=" in f" {now}"
            if fact.name == INSTALLED:
                return f"{module} was {'installed' if there else 'uninstalled'}"
            return f"the module {module} in {fact.name}/ {'is new' if there else 'was removed'}"
        case "env":
            return "the environment changed" if name == "*" else f"${name} changed"
        case "link":
            return f"the link {name} changed"
        case "edits":
            return f"a file of the package {name.replace('_', '-')} changed"
        case "package":
            name = f"the package {name.replace('_', '-')}"
    if fact.kind in _SIMPLE:
        return _SIMPLE[fact.kind]
    if ABSENT in (fact.state, now):
        return f"{name} {'was removed' if now == ABSENT else 'is new'}"
    return f"{name} changed"
