"""Cut a photo into its few main regions, and name each."""
