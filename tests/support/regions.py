"""Regions through the REST API."""

import json
import uuid


def square(x, y, side):
    return [[[[x, y], [x + side, y], [x + side, y + side], [x, y + side]]]]


def draw(api, slide, polygons, **fields):
    region = {"id": str(uuid.uuid4()), "polygons": polygons, **fields}
    return api.request("PATCH", f"/slides/{slide}/regions", json={"put": [region]}).json()[0]


def geojson(*outlines):
    """As QuPath writes it, from pairs of a class and polygons."""
    features = [
        {"geometry": {"type": "Polygon", "coordinates": polygons[0]}, "properties": {"classification": {"name": name}}}
        for name, polygons in outlines
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()
