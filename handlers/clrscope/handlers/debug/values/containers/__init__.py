"""The items of collections, read from their private fields in the order in which they enumerate."""
