"""Who uses a type or a member, how far a change to it reaches, and what nothing reaches."""
