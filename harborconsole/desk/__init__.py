"""The settings that the claims owner keeps."""
