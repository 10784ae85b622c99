"""The Python client, over REST or gRPC."""
