"""Agent experience: its nodes, edges and names, and its place in the index."""
