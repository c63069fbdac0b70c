"""Where the values in IL come from: through the stack, locals, fields, parameters and calls."""
