"""The vibscan command: parses arguments, calls the package, prints."""
