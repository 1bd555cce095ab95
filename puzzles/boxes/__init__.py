"""Boxes of rectangles or bricks, searched by their skyline, without listing a cell."""
