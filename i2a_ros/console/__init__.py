"""The operator's web page. It is a client of the Python API."""
