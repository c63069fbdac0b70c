"""The `clrscope` command and its subcommands."""
