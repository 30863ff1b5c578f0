"""The characters taken together: who is here, and choosing among them."""
