"""Breakpoints that are compiled into a temporary build, and so run at the program's own speed."""
