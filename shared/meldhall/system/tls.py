"""Telling a TLS failure that lasts from one that passes, however deep a library has wrapped it."""

import ssl
from collections.abc import Iterator

_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE")  # OpenSSL's words for an answer in plain text


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and then each that led to it."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def lasting_tls_error(error: BaseException) -> str | None:
    for cause in causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return f"its certificate is not trusted ({cause.verify_message.rstrip('.')})"
        if isinstance(cause, ssl.SSLError) and getattr(cause, "reason", None) in _NOT_TLS:
            return "that port does not speak TLS"
    return None
