#!/usr/bin/env python3
"""Write the small files that the readers' tests open, with the libraries that users write them with.

Needs numpy, pandas, openpyxl, odfpy, xlwt, pillow, pillow-heif and LibreOffice.
"""

import datetime
import io
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pillow_heif
import xlwt
from PIL import Image

HERE = Path(__file__).parent
ROWS = [
    ["size", "day", "kind"],
    [1.5, datetime.date(2024, 2, 29), "a, ü"],
    [None, datetime.date(2024, 3, 1), "b"],
]


def write_workbooks():
    for suffix, engine in ("xlsx", "openpyxl"), ("ods", "odf"):
        with pd.ExcelWriter(HERE / f"table.{suffix}", engine=engine) as book:
            pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(
                book, sheet_name="z", index=False, startrow=2, startcol=1
            )
            pd.DataFrame({"other": [7, 8], "b": [1, 2]}).to_excel(book, sheet_name="a", index=False)
        convert = ["soffice", "--headless", "--convert-to", suffix, "--outdir", HERE / "libreoffice"]
        subprocess.run([*convert, HERE / "table.xlsx"], check=True)
    book = xlwt.Workbook()
    sheet = book.add_sheet("z")
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            sheet.write(
                row, column, cell, xlwt.easyxf(num_format_str="yyyy-mm-dd" if column == 1 else "General")
            )
    book.save(HERE / "table.xls")
    with zipfile.ZipFile(HERE / "repeats.ods", "w") as archive:
        archive.writestr(
            "content.xml",
            '<d xmlns:table="t" xmlns:office="o"><table:table>'
            '<table:table-row table:number-rows-repeated="1000000">'
            '<table:table-cell table:number-columns-repeated="16000" office:value="1"/>'
            "</table:table-row></table:table></d>",
        )


def write_arrays():
    np.save(HERE / "x.npy", np.asfortranarray(np.arange(6, dtype=">f8").reshape(2, 3)))
    np.save(HERE / "y.npy", np.array(["cat", "é"]))
    np.save(HERE / "objects.npy", np.array([{}, None]))
    planes = np.arange(2 * 3 * 5 * 6, dtype=np.uint8).reshape(2, 3, 5, 6)
    np.savez_compressed(HERE / "images.npz", y_train=np.eye(2), x_train=planes, x_test=planes[:1], y_test=[1])


def write_pictures():
    """Each shows, when upright, 32 × 16 pixels: dark on the left and white on the right."""
    pillow_heif.register_heif_opener()
    upright = Image.new("RGB", (32, 16), "white")
    upright.paste((40, 40, 40), (0, 0, 16, 16))
    turned = Image.Exif()
    turned[0x0112] = 6
    clear = upright.convert("RGBA")
    clear.paste((255, 0, 0, 0), (16, 0, 32, 16))
    deep = Image.fromarray(np.array(upright.convert("L"), np.uint16) * 257)
    pictures = {
        "a/alpha.png": (clear, "PNG", {}),
        "a/deep.tiff": (deep, "TIFF", {}),
        "a/large.jpg": (upright.resize((640, 320), Image.Resampling.NEAREST), "JPEG", {}),
        "a/misnamed.jpg": (upright, "BMP", {}),
        "b/palette.png": (upright.quantize(), "PNG", {}),
        "b/phone.heic": (upright.resize((128, 64), Image.Resampling.NEAREST), "HEIF", {}),
        "b/plain.webp": (upright, "WEBP", {"lossless": True}),
        "b/turned.jpg": (upright.rotate(90, expand=True), "JPEG", {"exif": turned}),
    }
    with zipfile.ZipFile(HERE / "pictures.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, (picture, kind, options) in pictures.items():
            content = io.BytesIO()
            picture.save(content, kind, **options)
            archive.writestr(f"set/{name}", content.getvalue())
        for name in "set/a/notes.txt", "set/a/.hidden.png", "set/.cache/c.png", "__MACOSX/set/a/._alpha.png":
            archive.writestr(name, "no image")


if __name__ == "__main__":
    write_workbooks()
    write_arrays()
    write_pictures()
