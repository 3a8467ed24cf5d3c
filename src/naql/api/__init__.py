"""check, collude and Library."""
