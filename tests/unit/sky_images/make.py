#!/usr/bin/python3
"""Writes the sample images of test_sky_image.c, with Pillow, FFmpeg and OpenEXR's tools."""

import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

WIDTH, HEIGHT = 12, 36


def run(command, data=None):
    subprocess.run(command.split(), input=data, check=True)


def ffmpeg(pixels, layout, options):
    source = f"-f rawvideo -pix_fmt {layout} -s {WIDTH}x{HEIGHT} -i -"
    run(f"ffmpeg -v error -y {source} -bitexact {options}", pixels.tobytes())


def planar(light):
    return light.transpose(2, 0, 1)[[1, 2, 0]].astype("<f4")


os.chdir(Path(__file__).parent)
y, x, colour = np.mgrid[:HEIGHT, :WIDTH, :3]
levels = (5 * x + 3 * y + 30 * colour + 4).astype("u1")
picture = Image.fromarray(levels)

picture.save("rgb.png")
picture.getchannel("R").save("grey.png")
picture.getchannel("R").convert("P").save("palette.png")
Image.fromarray(np.dstack([levels, np.full((HEIGHT, WIDTH), 51, "u1")])).save("alpha.png")
ffmpeg(levels, "rgb24", "-flags +ildct -pred mixed interlaced.png")
ffmpeg((levels.astype("u2") * 257 + 1).astype(">u2"), "rgb48be", "-pred mixed deep.png")
gamma = PngImagePlugin.PngInfo()
gamma.add(b"gAMA", (100_000).to_bytes(4, "big"))
picture.save("linear.png", pnginfo=gamma)

picture.save("rgb.jpg", quality=100, subsampling=0)
picture.save("progressive.jpg", quality=100, subsampling=0, progressive=True)
picture.getchannel("R").save("grey.jpg", quality=100)
picture.convert("CMYK").save("cmyk.jpg")

light = levels / 255
ffmpeg(planar(light * 1e6), "gbrpf32le", "-compression zip16 float.exr")
ffmpeg(planar(light * 1e6)[2], "grayf32le", "-compression none grey.exr")
ffmpeg(planar(light * 1e3), "gbrpf32le", "-compression zip16 -format half half.exr")
opaque = np.concatenate([planar(light * 1e6), np.ones((1, HEIGHT, WIDTH), "<f4")])
ffmpeg(opaque, "gbrapf32le", "-compression zip1 alpha.exr")
run("exrmaketiled -t 8 32 -z piz float.exr piz.exr")
run("exrmaketiled -m -t 8 16 -z pxr24 float.exr mipmap.exr")
run("exrmaketiled -z dwaa half.exr dwa.exr")
run("exr2aces half.exr aces.exr")
ffmpeg(planar(np.broadcast_to([np.nan, -1, np.inf], light.shape)), "gbrpf32le", "-compression zip16 wild.exr")

exponent = np.full((HEIGHT, WIDTH, 1), 128 + 20, "u1")
header = f"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y {HEIGHT} +X {WIDTH}\n".encode()
Path("flat.hdr").write_bytes(header + np.dstack([levels, exponent]).tobytes())
rows = (
    bytes([2, 2, 0, WIDTH, WIDTH, *red, WIDTH, *green, WIDTH, *blue, 128 + WIDTH, 128 + 20])
    for red, green, blue in levels.transpose(0, 2, 1)
)
Path("runs.hdr").write_bytes(header.replace(b"RGBE", b"RADIANCE") + b"".join(rows))
