"""The Tools screen: connect one of the insurer's own tools by picking fields from its results."""
