"""From arguments to a process that can be debugged: building, profiles, and finding one to attach to."""
