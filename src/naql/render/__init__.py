"""One Report to text, JSON, CSV, HTML and PAN XML."""
