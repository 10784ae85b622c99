"""One function for each operation. Each takes the context and a valid request."""
