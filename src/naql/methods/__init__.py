"""naql's own detector and the published ones, behind one signature."""
