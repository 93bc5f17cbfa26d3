"""The robot API: finding, comparing, placing, pushing and arranging."""
