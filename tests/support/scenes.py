"""Reading back what a picture shows."""

import math
import xml.etree.ElementTree as ET

from puzzles.render import scene

SVG = "{http://www.w3.org/2000/svg}"


def placed(picture, origin=(0, 0)):
    """Every mark of a scene, with the origin that it is drawn from."""
    for mark in picture.marks:
        if isinstance(mark, scene.Moved):
            yield from placed(mark.scene, (origin[0] + mark.to[0], origin[1] + mark.to[1]))
        else:
            yield mark, origin


def piece_paths(document):
    return [path for path in ET.fromstring(document).iter(f"{SVG}path") if len(path)]


def area(ring):
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in zip(ring, [*ring[1:], ring[0]], strict=True)) / 2


def covers(mark, point):
    if isinstance(mark, scene.Disc):
        return math.dist(mark.at, point) < mark.radius
    [ring] = mark.rings
    return len({area([a, b, point]) > 0 for a, b in zip(ring, [*ring[1:], ring[0]], strict=True)}) == 1
