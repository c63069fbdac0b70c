"""What breakpoints ask for, where they bind, and whether a hit stops."""
