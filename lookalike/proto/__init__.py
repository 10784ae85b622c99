"""The gRPC contract, and the conversion between its messages and plain documents."""
