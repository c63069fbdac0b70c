"""C# text for types, values and declarations, as Roslyn's symbol display writes it."""
