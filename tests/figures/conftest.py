import matplotlib
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from lessonpress.runtime.figures.style import use_style


@pytest.fixture
def ax():
    """Small axes in the style that scripts get."""
    with matplotlib.rc_context():
        use_style()
        yield FigureCanvasAgg(Figure(figsize=(3.2, 2.2))).figure.add_subplot()
