"""Which object is which, from one look to the next."""
