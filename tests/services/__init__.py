"""Throw-away PostgreSQL, Neo4j, Redis and Airflow servers: real ones, on loopback, with random ports and passwords."""
