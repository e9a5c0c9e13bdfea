"""Generated photos of a building, from a camera with a known roll, pitch and focal length."""

import cv2
import numpy as np
from PIL import Image

WIDTH, HEIGHT = 720, 540


def view(roll, pitch, focal):
    """The matrix from the world (x right, y down, z ahead) to pixels. A positive pitch is up."""
    (cos_r, cos_p), (sin_r, sin_p) = (f(np.radians([roll, pitch])) for f in (np.cos, np.sin))
    rolled = np.array([[cos_r, sin_r, 0], [-sin_r, cos_r, 0], [0, 0, 1]])
    pitched = np.array([[1, 0, 0], [0, cos_p, sin_p], [0, -sin_p, cos_p]])
    return np.array([[focal, 0, WIDTH / 2], [0, focal, HEIGHT / 2], [0, 0, 1]]) @ rolled @ pitched


def building(roll=0.0, pitch=10.0, focal=650, walls=(-50, 40)):
    """Windows on walls that recede from a corner, each at its azimuth."""
    pixels = np.full((2 * HEIGHT, 2 * WIDTH, 3), (190, 160, 130), np.uint8)
    matrix = view(roll, pitch, focal)
    window = np.array([[0, 0], [1.1, 0], [1.1, 1.3], [0, 1.3]])
    for azimuth in np.radians(walls):
        along = np.array([np.sin(azimuth), 0, np.cos(azimuth)])
        for step, floor in np.ndindex(20, 20):
            square = window + [0.4 + 2 * step, 6 - 2.2 * floor]
            points = ([0, 0, 16] + square[:, :1] * along + square[:, 1:] * [0, 1, 0]) @ matrix.T
            corners = np.rint(16 * (2 * points[:, :2] / points[:, 2:] - 0.5)).astype(np.int32)
            cv2.fillConvexPoly(pixels, corners, (40, 50, 70), cv2.LINE_AA, 4)
    return Image.fromarray(pixels).reduce(2)


def true_heights(roll, pitch, focal=650):
    """Of the horizon, at the left and the right border."""
    a, b, c = np.linalg.inv(view(roll, pitch, focal))[1]
    return -(a * np.array([0, WIDTH]) + c) / b
