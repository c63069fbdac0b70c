"""What is known of the debugged program: its assemblies, sources, places and output."""
