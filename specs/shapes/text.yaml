argumentSets:
  LineArguments:
    uses: [ContinuationArguments]
    properties:
      maxLines: {type: integer, default: 400, minimum: 1, maximum: 5000, perPage: true, description: Lines per page.}
      continuationToken: {type: string, perPage: true, description: The continuationToken of the previous page.}

shapes:
  TextPage:
    properties:
      source: string
      startLine: {type: integer, description: "Of this page within the whole text, from 1."}
      lineCount: integer
      totalLines: integer
      truncated: {type: boolean, description: More pages follow.}
      clippedLines: {type: integer, description: "Lines of this page that were cut at 2,000 characters."}
      continuationToken: {type: string, nullable: true, description: Null on the last page.}
