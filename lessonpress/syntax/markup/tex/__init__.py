"""The TeX inside a formula: its tokens, macros and values, and the MathML that it becomes."""
