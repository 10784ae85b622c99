"""Check and time the GPU kernels on a real card: `python -m benchmarks.gpu`."""
