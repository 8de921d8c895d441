"""Whether to trust an answer: support, balance, repeated rows and the verdict."""
