"""One method's IL: its sites, calls, listing, and the user's method that it belongs to."""
