"""The pages and the HTTP API of `emrkb serve`. The pages are plain files in static/ that call the API."""
