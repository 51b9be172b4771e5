tree: Decision tree
tree_outline: Questions and leaves
tree_yes: "yes"
tree_no: "no"
tree_back: Back
tree_next: Next
tree_step: Step {number} of {count}
tree_step_first: The tree starts with one question, “{question}”
tree_step_answers: “{question}” If yes, the tree {yes} If no, it {no}
tree_step_asks: goes on to ask “{text}”
tree_step_predicts: predicts “{text}”.
tree_step_rest: The tree goes on to a depth of {depth}, with {count} leaves in all. Unfold any branch to follow it.
tree_leaves: "{count} leaves"
tree_unfold: Unfold all {count} leaves
tree_fold: Fold the tree
tree_target: "{label}, predicted:"
tree_prediction: "Predicted:"
tree_plot: Scatter plot of {y} against {x}, cut into a region for each leaf of the tree
tree_sample: The plot shows {count} of the {n} rows
tree_weighted: This tree is weighted. Counts are real rows, but some rows weighed more than others in its predictions.
tree_sampled: This tree learned from a weighted sample, {count} of these {n} rows. Counts are of all the rows.
tree_transformed: A value marked “transformed” comes from a step that cannot be undone, so it is not in the data’s own units.
tree_try: Try your own row
tree_follow: Show path
tree_invite: Change a value, and watch its path through the tree light up.
tree_missing: missing
tree_needs: This model needs a number for “{label}”.
tree_unclear: Which number do you mean for “{label}”?
tree_least: This page can follow the model only where “{label}” is {number} or more.
tree_most: This page can follow the model only where “{label}” is {number} or less.
tree_as_entered: A “transformed” value is used as you enter it. It does not change with the others.
tree_verdict: The tree predicts “{verdict}”.
tree_evidence: "Training rows at this leaf: {note}."
tree_exact: (the model’s exact cut is at {cut})
