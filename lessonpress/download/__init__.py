"""A lesson as a notebook that runs without Lessonpress.

Each lesson goes through four remembered steps. `code` finds the cells that are not for readers
(`placing`), chooses the code and files and tries them (`selection`), and packs them into a first
cell (`packing`). `plan` then weaves the code into the cut prose (`notebook`).
`stand_ins/` is the only code here that runs on a reader's machine.
"""
