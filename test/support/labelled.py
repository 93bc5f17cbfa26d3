"""Things that only their print or their parts tell apart."""

import numpy as np
import trimesh
from PIL import Image, ImageDraw

from i2a_ros.sim.scene import SceneItem


def carton(word, y, folder, size=(0.05, 0.09, 0.09), facing=1):
    """Plain grey from above, with a word on the wall that faces away from the arm, or towards it."""
    label = Image.new("RGB", (256, 256), "gray")
    ImageDraw.Draw(label).rectangle((20, 20, 236, 236), "navy")
    ImageDraw.Draw(label).text((128, 128), word, "yellow", anchor="mm", font_size=60, stroke_width=2)
    box = trimesh.creation.box(size)
    box.unmerge_vertices()
    front = np.repeat(facing * box.face_normals[:, 0] > 0.5, 3)
    uv = np.where(front[:, None], box.vertices[:, 1:] / size[1:] * (facing, 1) + 0.5, 0.02)
    box.visual = trimesh.visual.TextureVisuals(uv, trimesh.visual.material.PBRMaterial(baseColorTexture=label))
    box.export(folder / f"{word}.glb")
    return SceneItem(name=word, mesh=folder / f"{word}.glb", up="z", at=(0.5, y))


def built(name, at, folder, *parts):
    """One rigid thing of parts, each a mesh, its colour and its centre."""
    palette = Image.new("RGB", (16 * len(parts), 16))
    meshes, uv = [], []
    for index, (mesh, color, center) in enumerate(parts):
        palette.paste(color, (16 * index, 0, 16 * index + 16, 16))
        meshes.append(mesh.copy().apply_translation(center))
        meshes[-1].unmerge_vertices()
        uv += [((index + 0.5) / len(parts), 0.5)] * len(meshes[-1].vertices)
    whole = trimesh.util.concatenate(meshes)
    whole.visual = trimesh.visual.TextureVisuals(uv, trimesh.visual.material.PBRMaterial(baseColorTexture=palette))
    whole.export(folder / f"{name}.glb")
    return SceneItem(name=name, mesh=folder / f"{name}.glb", up="z", at=at)
