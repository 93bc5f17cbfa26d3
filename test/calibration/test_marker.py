import cv2
import numpy as np
import pytest
from PIL import Image

from i2a_ros.calibration.marker import board, save_sheet
from i2a_ros.core.errors import BadInput


def test_the_sheet_prints_with_squares_of_32_mm(tmp_path):
    save_sheet(tmp_path / "marker.png")
    with Image.open(tmp_path / "marker.png") as sheet:
        pixels, dpi = np.asarray(sheet.convert("L")), sheet.info["dpi"][0]
    corners = cv2.aruco.CharucoDetector(board()).detectBoard(pixels)[0].reshape(16, 2)
    assert np.ptp(corners, axis=0) / dpi * 25.4 == pytest.approx([3 * 32, 3 * 32], abs=0.1)


def test_the_pdf_is_as_wide_as_a4(tmp_path):
    save_sheet(tmp_path / "marker.PDF")
    assert b"/MediaBox [ 0 0 595." in (tmp_path / "marker.PDF").read_bytes()


@pytest.mark.parametrize(("name", "cause"), [("marker.docx", ".pdf or .png"), ("absent/marker.pdf", "Cannot write")])
def test_a_wrong_file_name_is_refused(tmp_path, name, cause):
    with pytest.raises(BadInput, match=cause):
        save_sheet(tmp_path / name)
