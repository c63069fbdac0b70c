"""The C# behind a member: its original source, checked against the PDB, or else decompiled."""
