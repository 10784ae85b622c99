"""Durable jobs: their queue, their workers, and the analyses that they run."""
