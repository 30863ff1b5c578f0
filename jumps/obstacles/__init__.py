"""Obstacles: the board, where everyone is, the picture and the recap."""
