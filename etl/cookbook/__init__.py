"""Cypher queries that run by name, alike on both engines. docs/cookbook.md shows them."""
