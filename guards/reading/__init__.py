"""Step two: say what a reply asserts, and which values it gives. Nothing here knows what is true."""
