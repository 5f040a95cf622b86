"""The two databases of math-forge: jobs and false lemmas, and the knowledge base."""
