"""Resolved types and members, assembly resolution, C# text, doc ids and XML docs."""
