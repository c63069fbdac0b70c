"""Solutions, projects, the NuGet cache, and the files that a restore or a build writes."""
