"""Reading objects, and wording them."""
