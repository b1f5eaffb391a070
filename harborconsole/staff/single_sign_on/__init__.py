"""Signing in through the insurer's OpenID Connect provider."""
