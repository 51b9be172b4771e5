"""Parses simple shell commands to predict what they write, since a shell cannot be watched."""

import os
import re
import shlex

# These fetch nothing and remove nothing. Python is watched itself.
_PLAIN = frozenset(
    """
    cp mkdir touch cat echo printf head tail sort uniq cut tr paste grep sed awk wc ls du df file
    pwd date sleep test [ true false which whoami uname nproc nvidia-smi pip python python3
    """.split()  # noqa: SIM905
)
_ENDS = ("|", "||", "&&", ";")
_OPENS = {">": os.O_WRONLY | os.O_TRUNC, ">>": os.O_WRONLY | os.O_APPEND}
_EXPANDED = re.compile(r"[$*?~{\[]")
FOLDER_MADE = -1

Written = list[tuple[str, int]]  # each path, with the flags that it is opened with


def written_by(text: str) -> Written | None:
    """None unless every part is understood: anything else may be a download."""
    written: Written = []
    try:
        for line in text.splitlines():
            lexer = shlex.shlex(re.sub(r"(^|\s)#.*", "", line), posix=True, punctuation_chars=True)
            lexer.whitespace_split, lexer.commenters = True, ""
            words: list[str] = []
            for word in [*lexer, ";"]:
                if word in _ENDS:
                    written += _written(words)
                words = [] if word in _ENDS else [*words, word]
    except ValueError, IndexError:
        return None
    return None if "`" in text or any(_EXPANDED.search(path) for path, _ in written) else written


def _written(words: list[str]) -> Written:
    if words in ([], ["cd", "."]):  # `%pip install` is replaced with the latter
        return []
    if os.path.basename(words[0]) not in _PLAIN or any(re.match(r"<<|<?\(|&$", w) for w in words):
        raise ValueError
    written, given, rest = Written(), list[str](), words[1:]
    while rest:
        if (word := rest.pop(0)) in _OPENS:
            written.append((rest.pop(0), _OPENS[word]))
        elif word in ("<", ">&"):
            rest.pop(0)
        elif not word.startswith("-") and not (word in ("1", "2") and rest[:1] and ">" in rest[0]):
            given.append(word)
    options = {word for word in words if word.startswith("-")}
    if words[0] == "mkdir" and options <= {"-p"}:
        written += [(path, FOLDER_MADE) for path in given]
    elif words[0] == "touch" and not options:
        written += [(path, os.O_WRONLY) for path in given]
    elif words[0] == "cp" and options <= {"-f", "-n", "-p", "-v"}:
        into = os.path.isdir(given[-1]) or given[-1].endswith("/")
        for source in given[:-1]:
            target = os.path.join(given[-1], os.path.basename(source)) if into else given[-1]
            written.append((target, _OPENS[">"]))
    return written
