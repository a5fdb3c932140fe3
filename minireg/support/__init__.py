"""What would crowd the mathematics: names of types, checks of arguments, bookkeeping."""
