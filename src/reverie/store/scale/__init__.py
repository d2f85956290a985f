"""Copies of a group outside its tables: an HNSW index, Qdrant, Neo4j and a bucket. SQL stays the truth."""
