"""Character sheets: their fields, load and move, and every change to one."""
