"""Certificates are made afresh, so that no key is kept with the code."""

import trustme


def certify(folder, *names, **period):
    """Returns the files of the certificate, of its key and of the authority that signed it."""
    folder.mkdir(parents=True, exist_ok=True)
    authority = trustme.CA()
    leaf = authority.issue_cert(*names, **period)
    files = [folder / name for name in ("cert.pem", "key.pem", "authority.pem")]
    for blob, file in zip(
        (leaf.cert_chain_pems[0], leaf.private_key_pem, authority.cert_pem), files, strict=True
    ):
        blob.write_to_path(file)
    return files
