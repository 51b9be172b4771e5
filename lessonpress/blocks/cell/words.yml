cell_code: Show the code
cell_output: Show the output
cell_figure: The figure that this code draws
cell_table_size: "{rows} rows × {columns} columns"
