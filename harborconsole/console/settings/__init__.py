"""The claims owner's pages."""
