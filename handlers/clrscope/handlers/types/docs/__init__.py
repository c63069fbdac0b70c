"""Documentation ids, and the XML files that compilers write beside assemblies."""
