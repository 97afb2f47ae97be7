"""Certificates are made afresh, so that no key is kept with the code."""

import os
import shutil
import subprocess

import pytest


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
