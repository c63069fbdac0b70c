"""Works out which dereference of a statement threw a NullReferenceException."""
