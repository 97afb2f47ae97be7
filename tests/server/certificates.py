"""Certificates are made afresh, so that no key is kept with the code."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from warlog.server.transport.certificate import certificate_for


def self_made():
    """The TLS of a mock server, which clients take for a new one."""
    with TemporaryDirectory() as folder:
        return certificate_for(Path(folder, "mock")).context


def openssl(words, folder):
    if not shutil.which("openssl"):
        pytest.skip("certificates are made with openssl")
    subprocess.run(["openssl", *words.split()], cwd=folder, check=True, capture_output=True)


def certify(folder, name="IP:127.0.0.1"):
    """Returns the files of a certificate that signs itself, and of its key."""
    folder.mkdir(parents=True, exist_ok=True)
    openssl(
        f"req -x509 -config {os.devnull} -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=warlog "
        f"-addext subjectAltName={name} -out cert.pem -keyout key.pem",
        folder,
    )
    return folder / "cert.pem", folder / "key.pem"
