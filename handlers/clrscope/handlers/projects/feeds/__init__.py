"""Packages that are not restored: from the feeds that nuget.config names, or from a .nupkg file."""
