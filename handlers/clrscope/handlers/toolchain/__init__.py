"""Finding and fetching dotnet and other programs, and running them."""
