shapes:
  SourceLines:
    description: Lines of the original file, from 1, both included.
    properties:
      start: integer
      end: integer
