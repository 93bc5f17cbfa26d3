"""From a frame to objects, and from words, a picture or a click to one of them."""
