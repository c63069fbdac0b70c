"""What the tool modules share: the call, its targets, paging and payload shapes."""
