"""What moving projects to another version of a package, or to another framework, would do to them."""
