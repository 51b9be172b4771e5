"""Collects each cell's outputs, in order."""

from collections import defaultdict

from lessonpress.results import CellOutput
from lessonpress.script.printed import Printed


class Outputs:
    def __init__(self, printed: Printed) -> None:
        self.printed = printed
        self.cells: dict[int, list[CellOutput]] = defaultdict(list)
        self.cell = 0

    def start_cell(self, index: int) -> None:
        self.finish_cell()
        self.cell = index

    def finish_cell(self) -> None:
        if text := self.printed.take():
            self.cells[self.cell].append(CellOutput("text", text))

    def show_value(self, value: object) -> None:
        pass

    def quiet(self, value: object) -> None:
        pass
