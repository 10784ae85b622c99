"""The workbench: static files that use the public REST API."""
