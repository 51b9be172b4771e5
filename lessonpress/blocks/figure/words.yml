figure: Figure {number}
