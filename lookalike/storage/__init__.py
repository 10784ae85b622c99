"""PostgreSQL: tables, binary COPY, the change log and the private cluster. Knows no distances."""
