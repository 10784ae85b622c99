"""The certificate that both ports present."""

import hashlib
import ssl
from pathlib import Path
from typing import NamedTuple

from lookalike.model.errors import InvalidInputError


class Tls(NamedTuple):
    certificate: Path  # PEM, with any intermediates after it
    key: Path

    @classmethod
    def checked(cls, certificate: Path | None, key: Path | None) -> "Tls | None":
        if not certificate and not key:
            return None
        if not certificate or not key:
            raise InvalidInputError("--tls-cert and --tls-key go together")
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password=lambda: b"")
        except OSError as error:
            raise InvalidInputError(
                f"cannot use {certificate} and {key} for TLS; they must be a PEM certificate and its key, "
                f"without a passphrase ({error.strerror})"
            ) from None
        return cls(certificate, key)

    def fingerprint(self) -> str:
        text = self.certificate.read_text(errors="replace")
        first = text[text.index(ssl.PEM_HEADER) : text.index(ssl.PEM_FOOTER) + len(ssl.PEM_FOOTER)]
        return hashlib.sha256(ssl.PEM_cert_to_DER_cert(first)).hexdigest()
