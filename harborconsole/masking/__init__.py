"""Keep card, identity and bank numbers out of everything that is stored."""
