"""Every `::: block`, in one table. Each has a file beside this one."""

from lessonpress.blocks import boxes, cell, exercise, figure, quiz, sections, slider, table, tree
from lessonpress.blocks.kind import Block

BLOCKS: dict[str, Block] = {
    "figure": Block(
        figure.render,
        "name",
        needs="the name given to save_fig",
        options=("alt",),
        resolve=figure.resolve,
        numbered=True,
        anchored=True,
    ),
    "table": Block(
        table.render,
        "name",
        needs="the key of a recorded table",
        options=("columns", "rows"),
        resolve=table.resolve,
        numbered=True,
        anchored=True,
    ),
    "cell": Block(
        cell.render,
        "name",
        needs="the label of a cell in the script",
        flags=("nocode", "nooutput", "fold"),
        shape=cell.shape,
        resolve=cell.resolve,
        anchored=True,
    ),
    "tree": Block(
        tree.render,
        "name",
        needs="the key given to record_tree",
        options=("start",),
        flags=("trace", "whole", "noplot"),
        shape=tree.shape,
        resolve=tree.resolve,
        anchored=True,
    ),
    "slider": Block(
        slider.render,
        "name",
        needs="the key of a recorded list",
        options=("by", "label", "format", "start"),
        shape=slider.shape,
        resolve=slider.resolve,
        anchored=True,
    ),
    "example": Block(boxes.render, "title", numbered=True, anchored=True),
    "definition": Block(boxes.render, "title", needs="a term", anchored=True),
    "note": Block(boxes.render, "title"),
    "tip": Block(boxes.render, "title"),
    "warning": Block(boxes.render, "title"),
    "mistake": Block(boxes.render, "title"),
    "quiz": Block(
        quiz.render, options=("answer", "tolerance"), shape=quiz.shape, resolve=quiz.resolve
    ),
    "exercise": Block(
        exercise.render,
        "title",
        options=("minutes",),
        resolve=exercise.resolve,
        numbered=True,
        anchored=True,
    ),
    "answer": Block(exercise.render_answer),
    "pro": Block(sections.render_marked),
    "instructor": Block(sections.render_marked, "title"),
}
