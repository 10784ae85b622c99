FROM python:3.11-slim AS build

# Add cluster for Dask, and gpu for an NVIDIA card. postgres brings pg_dump, and a private PostgreSQL.
ARG EXTRAS=postgres
WORKDIR /source
COPY pyproject.toml README.md ./
COPY lookalike lookalike
RUN python -m venv /opt/lookalike && /opt/lookalike/bin/pip install --no-cache-dir ".[$EXTRAS]"


FROM python:3.11-slim

COPY --from=build /opt/lookalike /opt/lookalike
RUN useradd --uid 10001 --create-home lookalike && install -d -o lookalike -g lookalike -m 700 /data
USER 10001

# Kernels are compiled for the processor that runs them, so they are cached on the volume, not at build.
ENV PATH=/opt/lookalike/bin:$PATH \
    LOOKALIKE_DATA_DIR=/data \
    LOOKALIKE_HOST=0.0.0.0 \
    NUMBA_CACHE_DIR=/data/kernels
VOLUME /data
EXPOSE 8750 8751

# This finds the server's own address, under TLS too, and passes once that can read its database.
HEALTHCHECK --interval=10s --timeout=20s --start-period=10m \
    CMD ["python", "-c", "import lookalike; lookalike.connect(timeout=15).collections()"]
CMD ["lookalike", "serve"]
