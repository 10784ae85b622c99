"""The index of recordings, and the search for matches inside them."""
