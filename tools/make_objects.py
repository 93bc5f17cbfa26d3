"""Makes the demo's own objects in config/objects: surfaces of revolution and a swept tube, with painted textures."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter

FOLDER = Path(__file__).parents[1] / "config" / "objects"
PIXELS = 192
V, U = np.mgrid[1 : 0 : PIXELS * 1j, 0 : 1 : PIXELS * 1j]  # along the object, and round it


def noise(along: float, around: float, seed: int) -> np.ndarray:
    field = gaussian_filter(np.random.default_rng(seed).standard_normal(U.shape), (along, around), mode="wrap")
    return field / field.std()


def paint(base: tuple[int, int, int], *coats: tuple[tuple[int, int, int], np.ndarray]) -> Image.Image:
    picture = np.ones((*U.shape, 1)) * base
    for color, cover in coats:
        picture += (color - picture) * np.clip(cover, 0, 1)[..., None]
    return Image.fromarray(picture.astype(np.uint8)).quantize(64)


def save(name: str, surface: Callable[..., np.ndarray], rings: int, sides: int, texture: Image.Image) -> None:
    v, u = (grid.ravel() for grid in np.mgrid[0 : 1 : (rings + 1) * 1j, 0 : 1 : (sides + 1) * 1j])
    first = (np.arange(rings)[:, None] * (sides + 1) + np.arange(sides)).reshape(-1, 1)
    faces = np.vstack([first + np.array([0, 1, sides + 2]), first + np.array([0, sides + 2, sides + 1])])
    visual = trimesh.visual.TextureVisuals(uv=np.column_stack([u, v]), image=texture.convert("RGB"))
    mesh = trimesh.Trimesh(surface(v, u * 2 * np.pi)[:, [0, 2, 1]] * (1, 1, -1), faces, visual=visual, process=False)
    mesh.export(FOLDER / f"{name}.glb")


def revolved(section: list[tuple[float, float]], lobes: float = 0.0) -> Callable[..., np.ndarray]:
    """`section` is radius and height in millimetres, from the middle of the underside."""
    curve = PchipInterpolator(np.linspace(0, 1, len(section)), np.divide(section, 1000))

    def surface(v: np.ndarray, turn: np.ndarray) -> np.ndarray:
        radius, z = curve(v).T
        radius = radius * (1 + lobes * np.cos(5 * turn) + lobes * np.cos(2 * turn))
        return np.column_stack([radius * np.cos(turn), radius * np.sin(turn), z])

    return surface


def banana(v: np.ndarray, turn: np.ndarray) -> np.ndarray:
    girth = PchipInterpolator([0, 0.025, 0.1, 0.25, 0.6, 0.78, 0.88, 0.975, 1], [0, 5, 13, 17.5, 18, 14, 5.5, 5.5, 0])
    radius, bend = girth(v) / 1000 * (1 + 0.05 * np.cos(5 * turn)), (v.clip(0.02, 0.98) - 0.5) * 1.75
    out = 0.105 + radius * np.cos(turn)
    return np.column_stack([out * np.cos(bend), out * np.sin(bend), -radius * np.sin(turn)])


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    ridges, ends = np.cos(10 * np.pi * U).clip(0) ** 12, np.maximum((0.06 - V) * 40, (V - 0.94) * 40)
    peel = ((150, 165, 50), (V - 0.72) * 5), ((170, 130, 40), 0.4 * ridges), ((120, 80, 30), noise(0.9, 2, 1) - 2.2)
    save("banana", banana, 40, 15, paint((246, 208, 58), *peel, ((60, 42, 25), ends)))

    section = [(0, 5), (13, 0), (25, 7), (34, 24), (37, 42), (32, 58), (20, 65), (9, 62), (2, 56), (1.8, 72), (0, 73)]
    blush = (
        ((226, 150, 60), 0.2 * noise(25, 1.2, 2) + 0.1),
        ((190, 190, 70), (V - 0.63) * 7),
        ((70, 45, 20), (V - 0.77) * 40),
    )
    save(
        "apple",
        revolved(section, 0.015),
        30,
        30,
        paint((190, 28, 32), ((240, 210, 150), noise(0.6, 0.5, 3) - 2.6), *blush),
    )

    section = [(0, 0), (45, 0), (72, 16), (88, 50), (86, 52), (83, 50), (68, 19), (42, 5), (0, 4)]
    bands = (abs(V - 0.5) < 0.14) | (abs(V - 0.675) < 0.006) | ((abs(V - 0.73) < 0.012) & (np.sin(40 * np.pi * U) > 0))
    save("bowl", revolved(section), 16, 36, paint((240, 238, 230), ((40, 80, 160), bands)))

    section = [(0, 0), (75, 0), (92, 8), (118, 17), (119, 19), (117, 20), (92, 12), (76, 4), (0, 4)]
    leaves = (abs(V - 0.69) < 0.03 * np.sin(36 * np.pi * U)) | (abs(V - 0.55) < 0.085) | (abs(V - 0.76) < 0.005)
    save("plate", revolved(section), 16, 40, paint((244, 243, 238), ((60, 135, 95), leaves)))
