"""One call: the catalogue, what its shared arguments name, paging and the response cache."""
