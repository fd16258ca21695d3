"""Model-written word lists and patterns. Logic lives one package up."""
