"""A lesson as a notebook that runs without Lessonpress.

`plan` takes each lesson through three remembered steps: choose its code and files (`selection`),
pack them into a first cell (`packing`), and weave the code into the cut prose (`notebook`).
`stand_ins/` is the only code here that runs on a reader's machine.
"""
