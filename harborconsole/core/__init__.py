"""Small pieces that every package uses."""
