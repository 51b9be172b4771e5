title: Decision trees in eight lessons
description: >-
  Build a model out of yes-or-no questions, read it aloud, and find out whether to trust it.
  You need a little Python and no machine learning.
outcomes:
  READ: Read a tree, follow a row to its leaf, and state each rule in plain words.
  SPLIT: Work out by hand which of two questions a tree would choose.
  FIT: Fit trees and ensembles of trees with scikit-learn.
  TEST: Score a model on held-out rows, beside a baseline on the same rows.
  LEAK: Find columns that let a model memorise or cheat.
  TUNE: Choose a tree's settings without using the test set.
  VALUE: Judge a model by what its decisions earn and cost.
download: true
