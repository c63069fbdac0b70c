"""Debugs a project under `dotnet watch`, attaching anew after each edit."""
