"""A downloaded notebook: read, and run in a kernel that cannot import Lessonpress."""

import base64
import io
import os
import re
import sys
import sysconfig
import zipfile

import nbformat
from nbclient import NotebookClient


def read(data):
    notebook = nbformat.reads(data.decode(), nbformat.NO_CONVERT)
    nbformat.validate(notebook)
    return notebook


def downloaded(project, lesson="trees/one", site="site"):
    name = lesson.rpartition("/")[2]
    return read((project.root / site / lesson / f"{name}.ipynb").read_bytes())


def sources(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def carried(notebook):
    """The files in the set-up cell, by path."""
    packed = re.search(r'_archive = "(.*)"', sources(notebook, "code")[0])[1]
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def everything(notebook):
    """All that a curious reader could find in it."""
    files = [f"{name} {data.decode(errors='replace')}" for name, data in carried(notebook).items()]
    return "\n".join([nbformat.writes(notebook), *files])


# With -S no .pth file is read, which hides an editable install; the finder hides any other.
_KERNEL = """
import importlib.machinery, sys
sys.path += {libraries!r}

class Absent:
    def find_spec(self, name, path=None, target=None):
        if name == "lessonpress":
            raise ModuleNotFoundError("Lessonpress is not installed")

sys.meta_path.insert(0, Absent())
from ipykernel.kernelapp import launch_new_instance
launch_new_instance()
"""


def run(notebook, folder, installed=False, **environment):
    """Runs every cell in a new, empty folder, and returns all that was printed."""
    folder.mkdir()
    libraries = [sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    client = NotebookClient(notebook, timeout=180, resources={"metadata": {"path": str(folder)}})
    client.km = client.create_kernel_manager()
    start = _KERNEL.format(libraries=libraries)
    client.km.kernel_spec.argv = [sys.executable, "-S", "-c", start, "-f", "{connection_file}"]
    if installed:  # the kernel has a Lessonpress of its own, and has imported it
        start = "import lessonpress.runtime.portable.seeding\n" + start.partition("Absent())")[2]
        client.km.kernel_spec.argv[1:4] = ["-c", start]
    inherited = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "MPLBACKEND")}
    client.execute(env={**inherited, "IPYTHONDIR": str(folder.parent / "ipython"), **environment})
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    return "".join(output.get("text", "") for output in outputs)
