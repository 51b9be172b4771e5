"""Says why a script has to run, in the author's words."""

import os

from lessonpress.runtime.watch.stamps import ABSENT
from lessonpress.stages.compute.dependencies import INSTALLED, OVERWRITTEN, Dependency

_SIMPLE = {
    "python": "Python changed",
    "runtime": "Lessonpress changed",
    "location": "the project has moved",
    "date": "the date changed",
    "zone": "the time zone changed",
}


def describe_change(dep: Dependency, now: str) -> str:
    name = os.path.basename(dep.name)
    if dep.state == OVERWRITTEN:
        return f"it changed {name}, which it also reads"
    match dep.kind:
        case "code":
            return "its code changed"
        case "listing":
            return f"the files in {dep.name}/ changed"
        case "modules":
            module = min(set(dep.state.split()) ^ set(now.split()), default="").partition("=")[0]
            there = f" {module}=" in f" {now}"
            if dep.name == INSTALLED:
                return f"{module} was {'installed' if there else 'uninstalled'}"
            return f"the module {module} in {dep.name}/ {'is new' if there else 'was removed'}"
        case "env":
            return "the environment changed" if name == "*" else f"${name} changed"
        case "link":
            return f"the link {name} changed"
        case "edits":
            return f"a file of the package {name.replace('_', '-')} changed"
        case "package":
            name = f"the package {name.replace('_', '-')}"
    if dep.kind in _SIMPLE:
        return _SIMPLE[dep.kind]
    if ABSENT in (dep.state, now):
        return f"{name} {'was removed' if now == ABSENT else 'is new'}"
    return f"{name} changed"
