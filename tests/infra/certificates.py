"""A private certificate authority, and its certificate for a server on localhost."""

import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from infra.process import server_file


class Certificates:
    """`root` is the file for a client to trust. `server` holds the server's certificate and key."""

    def __init__(self, folder):
        root_key, key = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
        signs = x509.KeyUsage(False, False, False, False, False, True, True, False, False)
        root = _signed("Club", root_key, root_key, x509.BasicConstraints(ca=True, path_length=0), signs)
        leaf = _signed("localhost", key, root_key, x509.SubjectAlternativeName([x509.DNSName("localhost")]))
        secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()
        self.root = server_file(folder / "root.pem", root)
        self.server = server_file(folder / "server.pem", leaf + secret)

    def serving(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.server)
        return context


def _signed(name, key, root_key, *extensions):
    issuer, subject = (x509.Name.from_rfc4514_string(f"CN={each}") for each in ("Club", name))
    now, day = datetime.now(UTC), timedelta(1)
    draft = x509.CertificateBuilder(
        issuer, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
    )
    for extension in extensions:
        draft = draft.add_extension(extension, critical=True)
    draft = draft.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    issued_by = x509.AuthorityKeyIdentifier.from_issuer_public_key(root_key.public_key())
    return (
        draft.add_extension(issued_by, critical=False)
        .sign(root_key, hashes.SHA256())
        .public_bytes(Encoding.PEM)
        .decode()
    )
