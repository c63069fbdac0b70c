"""Bytes: PE files, metadata tables, signatures, attribute blobs, IL, portable PDBs and bundles."""
