"""Find roots and skills, and read their headers and outlines."""
