"""Builds two rooms with a door between them, and exports them as docs/blender.md says to.

    blender --background --python-exit-code 1 --python tests/blender/two_rooms.py -- FOLDER
"""

import math
import sys
from pathlib import Path

import bpy
import numpy

# Blender 3.4's glTF exporter uses an alias that NumPy 1.24 removed.
numpy.bool = bool


def box(name, low, high):
    bpy.ops.mesh.primitive_cube_add(size=1, location=[(a + b) / 2 for a, b in zip(low, high)])
    made = bpy.context.object
    made.name = name
    made.scale = [b - a for a, b in zip(low, high)]
    return made


def build():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    box("Great hall-cluster", (0, 0, 0), (6, 4, 3))
    box("store-cluster", (6, 0, 0), (10, 4, 3))
    bpy.ops.mesh.primitive_plane_add(size=1, location=(6, 2, 1), rotation=(0, math.pi / 2, 0))
    bpy.context.object.name = "gate-door"
    bpy.context.object.scale = (2, 1, 1)

    box("floor", (0, 0, -0.2), (10, 4, 0)).data.materials.append(bpy.data.materials.new("stone"))
    box("wall", (5.9, 0, 0), (6.1, 1.5, 3))
    box("wall", (5.9, 2.5, 0), (6.1, 4, 3))
    box("lintel", (5.9, 1.5, 2), (6.1, 2.5, 3))
    box("key-marker", (8.9, 1.9, 0.9), (9.1, 2.1, 1.1))

    # A mirrored object, a turned child of it, and a second user of its mesh.
    table = box("table", (1, 2.75, 0), (3, 3.75, 0.75))
    table.scale.x *= -1
    vase = box("vase", (-0.1, -0.1, 0.5), (0.1, 0.1, 1))
    vase.parent = table
    vase.rotation_euler.z = 0.5
    barrel = box("barrel", (6.5, 0.25, 0), (7, 0.75, 1))
    barrel.data = table.data

    # Two thirds of the bench exist only as a modifier.
    box("bench", (1, 0.1, 0), (2, 0.4, 0.5)).modifiers.new("row", "ARRAY").count = 3

    # A skinned mesh, under an armature that is not at the origin.
    chest = box("chest", (8, 3, 0.25), (9, 3.5, 0.75))
    bpy.ops.object.armature_add(location=(7, 2, 0.5))
    chest.select_set(True)
    bpy.ops.object.parent_set(type="ARMATURE_NAME")
    chest.vertex_groups[0].add(range(8), 1, "REPLACE")


def export(folder):
    folder.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.obj_export(filepath=str(folder / "two_rooms.obj"))
    bpy.ops.export_scene.gltf(filepath=str(folder / "two_rooms.glb"), export_apply=True)
    bpy.ops.export_scene.fbx(filepath=str(folder / "two_rooms.fbx"))
    bpy.ops.wm.collada_export(filepath=str(folder / "two_rooms.dae"), apply_modifiers=True)


build()
export(Path(sys.argv[sys.argv.index("--") + 1]))
