"""What the routes outside Django share: who is calling, and how they reach the database."""
