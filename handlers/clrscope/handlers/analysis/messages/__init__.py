"""From the text of an error to the code that produces it."""
