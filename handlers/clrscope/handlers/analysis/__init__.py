"""Questions about code: references, calls, API differences, framework patterns and diagnosis."""
