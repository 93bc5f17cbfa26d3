import shapely
from hypothesis import given
from hypothesis import strategies as st

from i2a_ros.core.polygons import convex_pieces

cells = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1)


@given(cells)
def test_pieces_are_convex_and_make_up_the_region(filled):
    region = shapely.union_all([shapely.box(x, y, x + 1, y + 1) for x, y in filled])
    pieces = convex_pieces(region)
    assert all(piece.convex_hull.area - piece.area < 1e-9 for piece in pieces)
    assert abs(sum(piece.area for piece in pieces) - region.area) < 1e-9
    assert (shapely.union_all(pieces) ^ region).area < 1e-9


def test_an_l_needs_few_pieces():
    assert len(convex_pieces(shapely.Polygon([(0, 0), (3, 0), (3, 1), (1, 1), (1, 3), (0, 3)]))) <= 3
