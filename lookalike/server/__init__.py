"""The services, where storage meets the index, and their REST and gRPC fronts."""
