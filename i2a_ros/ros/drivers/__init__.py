"""Arms, tools and cameras, through the interfaces that their drivers offer."""
