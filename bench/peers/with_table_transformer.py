"""Writes Table Transformer's reading of ICDAR 2013's tables as OUT/NAME.md. usage: with_table_transformer.py OUT PDF...

The model finds only a table's grid. It is given each table's place from ../labels/NAME.xml, and the PDF's own words.
It needs poppler, torch, pillow and transformers 4.
"""

import html
import io
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import torch
from PIL import Image
from transformers import DetrImageProcessor, TableTransformerForObjectDetection

MODEL = "microsoft/table-transformer-structure-recognition-v1.1-all"
# The published config gives only the longest edge, which transformers refuses. This is the same size, in pixels.
INPUT_SIZE = {"shortest_edge": 800, "longest_edge": 800}
# The publisher tests version 1.1 with a margin of 2 pixels on a page of 1000, which is about this many points.
PADDING = 2
PIXELS_PER_POINT = 2
MIN_SPAN_SCORE = 0.5
# A spanning cell takes each row and column of which it covers this share.
MIN_COVER = 0.5
X, Y = 0, 1

# A box is left, top, right and bottom, in points from the page's top left corner.
Box = list[float]
Word = tuple[Box, str]
Detection = tuple[str, float, Box]


def labelled_places(xml: str) -> Iterator[tuple[str, list[float], list[float]]]:
    """Gives each table's page, and its cells' x and y from the bottom left. Some labels are not well-formed XML."""
    for page, cells in re.findall(r"<region\b[^>]*page=.(\d+)(.*?)</region>", xml, re.DOTALL):
        xs, ys = ([float(n) for n in re.findall(rf"\b{axis}[12]=[\"'](-?[\d.]+)", cells)] for axis in "xy")
        yield page, xs, ys


def read_page(pdf: Path, page: str) -> tuple[Image.Image, list[Word]]:
    source = ["-f", page, "-l", page, str(pdf.resolve())]
    pixels = subprocess.check_output(["pdftoppm", "-r", str(72 * PIXELS_PER_POINT), *source])
    text = subprocess.check_output(["pdftotext", "-bbox", *source, "-"], encoding="utf8")
    words = re.findall(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>', text)
    return Image.open(io.BytesIO(pixels)), [([float(n) for n in box], html.unescape(word)) for *box, word in words]


def cover(box: Box, by: Box, axis: int) -> float:
    """Gives the share of a box's extent that another covers. It is negative when they are apart."""
    shared = min(box[axis + 2], by[axis + 2]) - max(box[axis], by[axis])
    return shared / max(box[axis + 2] - box[axis], sys.float_info.epsilon)


def band_of(box: Box, bands: list[Box], axis: int) -> int:
    return max(range(len(bands)), key=lambda at: cover(box, bands[at], axis))


def bands_of(found: list[Detection], kind: str, words: list[Word], axis: int) -> list[Box]:
    """Keeps the rows or columns that win a word, as the publisher does. The surer of two wins a tie."""
    bands = [box for label, _, box in found if label == kind]
    used = {band_of(box, bands, axis) for box, _ in words} if bands else set()
    return sorted((bands[at] for at in used), key=lambda box: box[axis] + box[axis + 2])


def text_of(words: list[Word]) -> str:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word[0][Y]):
        if not lines or cover(lines[-1][0][0], word[0], Y) < MIN_COVER:
            lines.append([])
        lines[-1].append(word)
    return html.escape(" ".join(text for line in lines for _, text in sorted(line)))


def table_of(found: list[Detection], words: list[Word]) -> str:
    rows, columns = bands_of(found, "table row", words, Y), bands_of(found, "table column", words, X)
    if not rows or not columns:
        return ""
    spans: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for label, score, box in found:
        if label in ("table spanning cell", "table projected row header") and score >= MIN_SPAN_SCORE:
            down = [at for at, row in enumerate(rows) if cover(row, box, Y) >= MIN_COVER]
            across = [at for at, column in enumerate(columns) if cover(column, box, X) >= MIN_COVER]
            places = list(product(down, across))
            if len(places) > 1 and spans.keys().isdisjoint(places):
                spans.update(dict.fromkeys(places, places))
    cells: dict[tuple[int, int], list[Word]] = defaultdict(list)
    for box, text in words:
        place = band_of(box, rows, Y), band_of(box, columns, X)
        cells[spans.get(place, [place])[0]].append((box, text))

    def cell_at(row: int, column: int) -> str:
        places = spans.get((row, column), [(row, column)])
        height, width = places[-1][0] - row + 1, places[-1][1] - column + 1
        cell = f'<td rowspan="{height}" colspan="{width}">{text_of(cells[row, column])}</td>'
        return cell if places[0] == (row, column) else ""

    lines = ("".join(cell_at(row, column) for column in range(len(columns))) for row in range(len(rows)))
    return "<table>\n" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>\n"


def main(out: Path, pdfs: list[Path]) -> None:
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    processor = DetrImageProcessor.from_pretrained(MODEL, size=INPUT_SIZE)
    model = TableTransformerForObjectDetection.from_pretrained(MODEL)
    seconds: list[float] = []

    def detect(image: Image.Image, place: Box) -> list[Detection]:
        """Gives the model's objects, the surest first."""
        start = time.process_time()
        left, top, right, bottom = (round(n * PIXELS_PER_POINT) for n in place)
        crop = image.crop((left, top, right, bottom))
        output = model(**processor(images=crop, return_tensors="pt"))
        seconds.append(time.process_time() - start)
        found: list[Detection] = []
        for scores, (x, y, width, height) in zip(output.logits[0].softmax(-1), output.pred_boxes[0], strict=True):
            x0, x1 = (float(left + n * crop.width) / PIXELS_PER_POINT for n in (x - width / 2, x + width / 2))
            y0, y1 = (float(top + n * crop.height) / PIXELS_PER_POINT for n in (y - height / 2, y + height / 2))
            # The last class means "no object", and has no label.
            if label := model.config.id2label.get(int(scores.argmax())):
                found.append((label, float(scores.max()), [x0, y0, x1, y1]))
        return sorted(found, key=lambda detection: -detection[1])

    out.mkdir(parents=True, exist_ok=True)
    for pdf in pdfs:
        tables = []
        labels = pdf.resolve().parent.parent / "labels" / f"{pdf.stem}.xml"
        for page, xs, ys in labelled_places(labels.read_text("utf8")):
            image, words = read_page(pdf, page)
            height = image.height / PIXELS_PER_POINT
            place = [min(xs) - PADDING, height - max(ys) - PADDING, max(xs) + PADDING, height - min(ys) + PADDING]
            inside = [word for word in words if all(cover(word[0], place, axis) >= MIN_COVER for axis in (X, Y))]
            tables.append(table_of(detect(image, place), inside))
        (out / f"{pdf.stem}.md").write_text("\n".join(tables), "utf8")
    print(f"{len(seconds)} tables, {sum(seconds) / len(seconds):.2f} CPU seconds each")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(path) for path in sys.argv[2:]])
