table: Table {number}
rows_shown: The first {shown} of {total} rows.
