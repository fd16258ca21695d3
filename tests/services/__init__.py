"""Throw-away PostgreSQL and Neo4j servers: real ones, on loopback, with random ports and passwords."""
