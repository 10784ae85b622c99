"""Tables of any origin: what their cells mean, how they are laid out, and the series that they hold."""
