"""Model observers, and the analyses behind the report."""
