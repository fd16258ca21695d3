"""Labelled corpora: reading them as they are published, checking, splitting and counting them."""
