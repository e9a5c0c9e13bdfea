"""The `semline` command."""
