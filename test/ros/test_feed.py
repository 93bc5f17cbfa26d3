"""Cameras as their drivers publish them, over real topics, down to where perception puts an object.

With cv_bridge installed the images go through it, and otherwise through rosbags-image.
"""

import secrets
import struct
import time
from array import array
from collections import deque
from contextlib import contextmanager
from dataclasses import astuple
from functools import cache

import cv2
import numpy as np
import pytest
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.time import Time
from sensor_msgs.msg import CompressedImage, RegionOfInterest
from support.cameras import profile_file
from support.ros import needs, repeating, running_ros

from i2a_ros.calibration.files import Calibration
from i2a_ros.core.errors import Fault
from i2a_ros.core.geometry import Workspace, planar_distance
from i2a_ros.core.profile import CameraProfile, load_profile
from i2a_ros.core.settings import Settings
from i2a_ros.core.settings.robot import RobotSettings
from i2a_ros.core.settings.ros import Timeouts
from i2a_ros.perception.perceiver import TablePerceiver
from i2a_ros.ros.convert import images
from i2a_ros.ros.convert.images import image_message
from i2a_ros.ros.drivers.camera_feed import DriverCamera
from i2a_ros.ros.drivers.several_cameras import connect_cameras
from i2a_ros.ros.link import Link
from i2a_ros.ros.sim_drivers.camera import camera_info
from i2a_ros.sim.scene import Scene
from i2a_ros.sim.tabletop import Tabletop

BLOCK = (0.66, -0.33)  # near a corner of the image, where a lens distorts most
DISTORTIONS = {
    "plumb_bob": [-0.25, 0.08, 0.002, -0.001, 0.0],
    "rational_polynomial": [-0.05, 0.02, 0.002, -0.001, 0.0, 0.2, 0.01, 0.0],
    "equidistant": [0.05, 0.01, 0.0, 0.0],
}
SETTINGS = Settings(perception={"sam": "never"}, recognition={"words": "measured"})


@pytest.fixture(scope="module", autouse=True)
def _ros():
    with running_ros():
        yield


@cache
def rendered(tilt=0):
    scene = Scene(table="wood", objects=[{"name": "a", "shape": "block", "color": "red", "at": BLOCK}])
    with Tabletop(scene, Settings(sim={"camera_tilt": tilt})) as tabletop:
        return tabletop.camera.capture().main


def compressed(kind, extension, pixels, header=b""):
    return CompressedImage(format=kind, data=array("B", header + cv2.imencode(extension, pixels)[1].tobytes()))


def padded(pixels, encoding, padding):
    message = image_message(pixels, encoding)
    rows = np.pad(np.frombuffer(message.data, np.uint8).reshape(message.height, -1), ((0, 0), (0, padding)))
    message.step, message.data = rows.shape[1], array("B", rows.tobytes())
    return message


def yuyv(rgb):
    red, green, blue = np.moveaxis(rgb.astype(float), -1, 0)  # ITU-R BT.601
    y = 16 + 0.257 * red + 0.504 * green + 0.098 * blue
    chroma = 128 - 0.148 * red - 0.291 * green + 0.439 * blue
    chroma[:, 1::2] = (128 + 0.439 * red - 0.368 * green - 0.071 * blue)[:, ::2]
    return np.dstack([y, chroma]).round().astype(np.uint8)


def millimetres(depth):
    return np.rint(depth * 1000).astype("<u2")


def holed(depth, missing):
    return np.where(np.random.default_rng(0).random(depth.shape) < 0.05, missing, depth).astype(np.float32)


def inverse(depth, scale=10100.0, offset=-1009.0):
    pixels = np.rint(scale / depth + offset).astype(np.uint16)
    return compressed("32FC1; compressedDepth png", ".png", pixels, struct.pack("<iff", 0, scale, offset))


def rvl(pixels):
    numbers, last = [], 0
    flat = pixels.ravel().astype(int)
    for run in np.split(flat, np.flatnonzero((flat[1:] == 0) & (flat[:-1] > 0)) + 1):
        steps = np.diff(run[run > 0], prepend=last)
        numbers += [len(run) - len(steps), len(steps), *np.where(steps < 0, -2 * steps - 1, 2 * steps).tolist()]
        last += steps.sum()
    digits = [f"{number:o}"[::-1] for number in numbers]
    nibbles = "".join("".join(f"{int(digit) + 8:x}" for digit in one[:-1]) + one[-1] for one in digits)
    words = np.frombuffer(bytes.fromhex(nibbles + "0" * (-len(nibbles) % 8)), ">u4").astype("<u4")
    data = bytes(12) + struct.pack("<II", *pixels.shape[::-1]) + words.tobytes()
    return CompressedImage(format="16UC1; compressedDepth rvl", data=array("B", data))


COLORS = {
    "rgb8": lambda rgb: image_message(rgb, "rgb8"),
    "bgr8": lambda rgb: image_message(rgb[..., ::-1], "bgr8"),
    "bgra8": lambda rgb: image_message(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGRA), "bgra8"),
    "yuyv": lambda rgb: image_message(yuyv(rgb), "yuv422_yuy2"),
    "padded": lambda rgb: padded(rgb, "rgb8", 16),
    "jpeg": lambda rgb: compressed("rgb8; jpeg compressed bgr8", ".jpg", rgb[..., ::-1]),
    "png": lambda rgb: compressed("rgb8; png compressed bgr8", ".png", rgb[..., ::-1]),
}
DEPTHS = {
    "16UC1": lambda depth: image_message(millimetres(depth), "16UC1"),
    "16UC1 holes": lambda depth: image_message(millimetres(holed(depth, 0)), "16UC1"),
    "16UC1 padded": lambda depth: padded(millimetres(depth), "16UC1", 6),
    "16UC1 png": lambda depth: compressed("16UC1; compressedDepth png", ".png", millimetres(depth), bytes(12)),
    "16UC1 rvl": lambda depth: rvl(millimetres(holed(depth, 0))),
    "32FC1 holes": lambda depth: image_message(holed(depth, np.nan), "32FC1"),
    "32FC1 in mm": lambda depth: image_message(depth * np.float32(1000), "32FC1"),
    "32FC1 png": inverse,
}


@contextmanager
def camera_on(view, messages, reliable=True, seconds=30, stamp=time.monotonic, each=None, **settings):
    """A camera that publishes `messages` by topic, on a clock that has nothing to do with ours."""
    namespace = f"/test_{secrets.token_hex(4)}"
    driver, listener = Link("driver", namespace), Link("listener", namespace)
    qos = QoSProfile(depth=2, reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT)
    publishers = {
        topic: driver.node.create_publisher(type(message), topic, qos) for topic, message in messages.items() if message
    }

    def publish():
        now, sent = Time(seconds=stamp()).to_msg(), messages
        for topic in publishers:
            sent[topic].header.stamp = now
        for topic, message in (each(sent) if each else sent).items():
            if message:
                publishers[topic].publish(message)

    camera = CameraProfile(color="color", info="info", depth="depth" if "depth" in messages else "", **settings)
    try:
        with repeating(publish, 0.05):
            yield DriverCamera(listener, camera, lambda _: view.pose, seconds)
    finally:
        driver.close()
        listener.close()


def plain(view, color="rgb8", depth="16UC1"):
    messages = {"color": COLORS[color](view.rgb), "info": camera_info(view)}
    return messages | ({"depth": DEPTHS[depth](view.depth)} if depth else {})


def error_in_position(camera):
    (block,) = TablePerceiver(camera, SETTINGS, Workspace()).look().objects
    assert block.color == "red"
    return planar_distance(block.center, BLOCK)


@pytest.mark.parametrize(
    ("color", "depth"), [*((color, "16UC1") for color in COLORS), *(("rgb8", depth) for depth in (*DEPTHS, None))][1:]
)
def test_every_form_of_image_gives_the_same_position(color, depth):
    with camera_on(rendered(), plain(rendered(), color, depth)) as camera:
        assert error_in_position(camera) < 0.005


def test_a_best_effort_camera_is_heard():
    with camera_on(rendered(), plain(rendered()), reliable=False) as camera:
        assert error_in_position(camera) < 0.005


@pytest.mark.parametrize("form", [("rgb8", "16UC1"), ("yuyv", None)])
def test_a_tilted_camera(form):
    with camera_on(rendered(25), plain(rendered(25), *form)) as camera:
        assert error_in_position(camera) < 0.005


@pytest.mark.parametrize("topics", [("color", "info", "depth"), ("color", "info")])
def test_each_camera_of_a_profile_gives_a_view_with_its_own_pose(tmp_path, topics):
    views = rendered(), rendered(25)
    with camera_on(views[0], plain(views[0])) as main, camera_on(views[1], plain(views[1])) as side:
        cameras = []
        for number, (camera, view) in enumerate(zip((main, side), views, strict=True)):
            file = tmp_path / f"{number}.yaml"
            file.write_text(Calibration.of("base_link", view.pose.matrix).model_dump_json())
            cameras.append({"depth": None} | {key: camera._name(key) for key in topics} | {"calibration": file.name})
        path = profile_file(tmp_path, camera=cameras[0], other_cameras=cameras[1:])
        frame = connect_cameras(main._link, load_profile(RobotSettings(profile=str(path))), Timeouts(), False).capture()
    for got, view in zip(frame.views, views, strict=True):
        assert np.array_equal(got.rgb, view.rgb) and np.allclose(got.pose.matrix, view.pose.matrix, atol=1e-5)


def test_depth_in_another_unit_is_scaled():
    tenths = {"depth": image_message(millimetres(10 * rendered().depth), "16UC1")}
    with camera_on(rendered(), plain(rendered()) | tenths, depth_scale=0.1) as camera:
        assert error_in_position(camera) < 0.005


def test_a_binned_part_of_the_sensor():
    view, info = rendered(), camera_info(rendered())
    (fx, _, cx), (_, fy, cy), _ = np.reshape(info.k, (3, 3))
    info.binning_x = info.binning_y = 2
    info.width, info.height, info.roi = 1400, 1000, RegionOfInterest(x_offset=100, y_offset=30, width=1280, height=960)
    info.k = [2 * fx, 0.0, 2 * cx + 100.5, 0.0, 2 * fy, 2 * cy + 30.5, 0.0, 0.0, 1.0]
    with camera_on(view, plain(view) | {"info": info}) as camera:
        assert astuple(camera.capture().main.intrinsics) == pytest.approx(astuple(view.intrinsics))


def test_damaged_depth_names_its_own_topic():
    depth = rvl(millimetres(rendered().depth[:20]))
    depth.data = depth.data[:400]
    messages = plain(rendered()) | {"depth": depth}
    with camera_on(rendered(), messages) as camera, pytest.raises(Fault, match=r"/depth cannot be used.*RVL"):
        camera.capture()


@needs("cv_bridge")
def test_where_cv_bridge_is_installed_it_is_what_reads_the_images():
    assert type(images._decode.__self__).__name__ == "CvBridge"


@pytest.mark.parametrize("model", DISTORTIONS)
def test_lens_distortion_is_taken_out(model):
    view, info = rendered(), camera_info(rendered())
    info.distortion_model, info.d = model, DISTORTIONS[model]
    matrix, lens = np.reshape(info.k, (3, 3)), cv2.fisheye if model == "equidistant" else cv2
    pixels = np.dstack(np.meshgrid(np.arange(info.width), np.arange(info.height))).astype(np.float32)
    ideal = lens.undistortPoints(pixels.reshape(-1, 1, 2), matrix, np.array(info.d), R=np.eye(3), P=matrix)
    rgb, depth = (
        cv2.remap(image, ideal.reshape(pixels.shape), None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        for image in (view.rgb, view.depth)
    )
    messages = {"color": COLORS["rgb8"](rgb), "depth": DEPTHS["16UC1"](depth), "info": info}
    with camera_on(view, messages) as camera:
        assert error_in_position(camera) < 0.005
    with camera_on(view, messages, rectified=True) as camera:  # left in, it matters
        assert error_in_position(camera) > 0.005


def test_a_frame_was_exposed_after_the_call_began_even_if_the_camera_lags():
    on_the_way = deque(maxlen=4)

    def lagging(messages):
        color = image_message(np.zeros((480, 640, 3), np.uint8), "rgb8")
        color.header.stamp = messages["color"].header.stamp
        on_the_way.append(color)
        return messages | {"color": on_the_way[0]}

    with camera_on(rendered(), plain(rendered(), depth=None), each=lagging, latency=1.5) as camera:
        for _ in range(2):
            asked = time.monotonic()  # which this camera's stamps happen to share
            assert camera.capture().stamp > asked


def without(topic):
    return {"each": lambda messages: messages | {topic: None}}


def changed(topic, **fields):
    def change(messages):
        for name, value in fields.items():
            setattr(messages[topic], name, value)
        return messages

    return {"each": change}


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ({"stamp": lambda: 1234.0, "seconds": 2}, "keeps sending one old stamp"),
        (without("color") | {"seconds": 2}, "Nothing came on .*/color"),
        (changed("info", k=[0.0] * 9), "holds no calibration"),
        (changed("info", width=1280), "calibrated at 1280 x 480"),
        (changed("info", k=[277.0, 0.0, 160.0, 0.0, 277.0, 120.0, 0.0, 0.0, 1.0]), "cannot be that of a 640 x 480"),
        (changed("info", k=[733.0, 0.0, 320.0, 0.0, 550.0, 240.0, 0.0, 0.0, 1.0]), "cannot be that of a 640 x 480"),
        (changed("color", encoding="8UC3"), "which channel is red"),
        (changed("color", encoding="h264"), "Cannot read an image .* 'h264'"),
        (changed("color", height=481), "Cannot read an image of 640 x 481"),
        (changed("depth", encoding="8UC2"), "must be 16UC1 or 32FC1"),
        (changed("depth", height=240), "aligned to colour"),
    ],
)
def test_a_camera_that_cannot_be_used_says_why(trouble, cause):
    with camera_on(rendered(), plain(rendered()), **trouble) as camera, pytest.raises(Fault, match=cause):
        camera.capture()


def test_missing_depth_names_the_drivers_switch():
    with (
        camera_on(rendered(), plain(rendered()) | {"depth": None}, seconds=1) as camera,
        pytest.raises(Fault, match=r"Nothing publishes .*/depth.*align_depth"),
    ):
        camera.capture()
